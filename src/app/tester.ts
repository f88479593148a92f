import { posix } from "node:path";
import { z } from "zod";
import type { Role, Run } from "../api.ts";
import { confirmClaims } from "../judging/confirmation.ts";
import { type FollowUp, followUpText, withFixed } from "../judging/follow-up.ts";
import { type Case, isReportedBy, openCases, type RawFinding } from "../judging/ledger.ts";
import { REPRO_GUIDE } from "../judging/repros.ts";
import type { Criterion } from "../judging/rubric.ts";
import type { Answer } from "../judging/score.ts";
import { claimSchema, FINDINGS_A_ROUND, headingOf, type LocatedFinding, proofOf } from "../ratchet/finding.ts";
import { count, listSome, oneLine } from "../system/text.ts";
import { testerVenue } from "./tasks.ts";
import prompt from "./tester.md";
import { type Trial, type Untried, untriedOf } from "./untried.ts";
import type { AppVersion } from "./version.ts";

export interface TesterBrief {
  /** What the app should do. */
  description: string;
  criteria: Pick<Criterion, "id" | "text">[];
  /** The scorer's, which say what it takes to show each criterion. One with no answer takes the most. */
  answers: Answer[];
  hasChecks: boolean;
  earlier?: Pick<FollowUp, "ledger" | "asked" | "change">;
}

/** What came of the tester's use of the app. */
export interface AppUse {
  hasAnswered: boolean;
  findings: RawFinding[];
  /** The ids of its earlier findings that it says are fixed. */
  fixed: string[];
  /** For a scorer, a line each. */
  observed: string[];
  untried: Untried[];
  screenshots: string[];
}

interface TesterFacts extends Pick<TesterBrief, "description" | "criteria"> {
  command: string;
  isServer: boolean;
  hasPage: boolean;
  hasBrowser: boolean;
  observed: string[];
  known: string[];
  earlier: string;
  secondLook: string;
  reproGuide: string;
}

export const testerRole: Role<TesterFacts> = { name: "tester", access: "scratch", needsShell: true, prompt };

const NEAR_POINTS = 10;

/** What is seen from outside has no place in the files. */
const rawFindingSchema = claimSchema.extend({
  file: z.string().default(""),
  quote: z.string().default(""),
  screenshots: z.array(z.string()).default([]),
});

/** Further from its target, the work has yet to change too much for a tester's call to pay. */
export function isNear(score: number, target: number): boolean {
  return score >= target - NEAR_POINTS;
}

/** Has the tester use an app that has started, and holds what it reports against the files and the running app. */
export async function useApp(run: Run, key: string, app: AppVersion, brief: TesterBrief): Promise<AppUse> {
  const { ledger = [], asked = [], change = "" } = brief.earlier ?? {};
  const own = asked.filter((known) => isReportedBy(testerRole, known));
  const isAboutBehaviour = ({ id }: { id: string }): boolean =>
    brief.answers.find((answer) => answer.id === id)?.shownBy !== "reading";
  const criteria = brief.criteria.filter(isAboutBehaviour).map(({ id, text }) => ({ id, text }));
  const isServer = app.look?.kind === "server";
  const facts: TesterFacts = {
    description: brief.description,
    criteria,
    command: app.startup?.command ?? "",
    isServer,
    hasPage: app.hasPage,
    hasBrowser: app.hasPage && app.obstacle === undefined,
    observed: app.observed,
    known: openCases(ledger).filter(proofOf).slice(0, FINDINGS_A_ROUND).map(headingOf),
    earlier: followUpText(own, change),
    secondLook: "",
    reproGuide: REPRO_GUIDE,
  };
  const screenshots: string[] = [];
  const crashes: string[] = [];
  const place = { at: app.at, venue: testerVenue, setting: (isServer && app.startup) || null };
  const ask = async <Reply>(at: string, secondLook: string, schema: z.ZodType<Reply>): Promise<Reply | undefined> => {
    const { value, found } = (await run.tryAskIn(at, testerRole, { ...facts, secondLook }, place, schema)) ?? {};
    screenshots.push(...(found?.screenshots ?? []));
    crashes.push(...(found?.crashes ?? []));
    if (found?.passingPort) app.passingPorts.push(found.passingPort);
    return value;
  };

  const reply = await ask(
    key,
    "",
    withFixed({ criteria: trialsSchema(criteria), findings: z.array(rawFindingSchema) }, own),
  );
  const rawFindings = reply?.findings ?? [];
  const confirmed = await confirmClaims(run, key, {
    commit: app.at.commit,
    claims: rawFindings.map(({ screenshots: _, ...claim }) => claim),
    repros: app.repros,
    askAgain: ask,
  });
  const findings = confirmed.map((finding): RawFinding => {
    const named = rawFindings.find(({ title }) => oneLine(title) === finding.title)?.screenshots ?? [];
    const shown = screenshots.filter((path) => named.some((name) => fileName(name) === fileName(path)));
    return { ...finding, screenshots: shown, critic: testerRole.name };
  });
  if (reply) {
    const tally = `${count(findings.length, "finding")}, ${findings.filter(({ reproduced }) => reproduced).length} reproduced`;
    const level = findings.length > 0 ? "warning" : "good";
    const text = `The tester has used the app: ${findings.length > 0 ? tally : "no findings"}.`;
    run.report(key, { type: "notice", level, text, screenshots });
  }
  return {
    hasAnswered: reply !== undefined,
    findings,
    fixed: reply?.fixed ?? [],
    observed: reply ? observedOf(reply.criteria, findings, crashes) : [],
    untried: untriedOf({ ...brief, criteria }, app, reply?.criteria),
    screenshots,
  };
}

/** Tells a later scorer what has become of the tester's findings. */
export function observedOfLedger(ledger: readonly Case[]): string[] {
  return openCases(ledger)
    .filter((known) => isReportedBy(testerRole, known) && proofOf(known))
    .slice(0, FINDINGS_A_ROUND)
    .map(findingFact);
}

function trialsSchema(criteria: TesterBrief["criteria"]): z.ZodType<Trial[]> {
  const id = criteria.length > 0 ? z.enum(criteria.map((criterion) => criterion.id)) : z.string();
  return z.array(z.object({ id, tried: z.boolean().default(true), evidence: z.string().default("") })).default([]);
}

function observedOf(trials: Trial[], findings: LocatedFinding[], crashes: string[]): string[] {
  const standing = findings.filter(({ isVerified }) => isVerified);
  return [
    `A tester has used the app, and reports ${count(standing.length, "fault")}.`,
    ...(crashes.length > 0 ? [`The app died while it was used (${listSome(crashes, 3)}).`] : []),
    ...standing.slice(0, FINDINGS_A_ROUND).map(findingFact),
    ...trials
      .filter(({ evidence }) => evidence !== "")
      .map(({ id, evidence }) => `The tester on \`${oneLine(id)}\`: ${JSON.stringify(oneLine(evidence, 300))}`),
  ];
}

function findingFact(finding: LocatedFinding): string {
  const proof = finding.reproduced ? "pawl has reproduced it" : "not reproduced";
  return `Found by the tester (${proof}), so answer with it in mind and do not report it again: ${headingOf(finding)}`;
}

function fileName(path: string): string {
  return posix.basename(path.replaceAll("\\", "/"));
}
