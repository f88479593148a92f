import { z } from "zod";
import type { Role, Run, Snapshot } from "../api.ts";
import { claimSchema, type LocatedFinding } from "../ratchet/finding.ts";
import { oneLine } from "../system/text.ts";
import { confirmClaims } from "./confirmation.ts";
import { type FollowUp, followUpText, withFixed } from "./follow-up.ts";
import { REPRO_GUIDE, Repros } from "./repros.ts";
import type { Criterion } from "./rubric.ts";
import { type Answer, PROOFS, scoreOf, VERDICTS, worstAnswers } from "./score.ts";
import prompt from "./scorer.md";

/** All that a scorer is told. Earlier scores and the builder's words are never part of it. */
export interface ScorerBrief {
  /** What the work should do. */
  description: string;
  rubric: Criterion[];
  /** What pawl itself has found by running things, a line each. */
  observed: string[];
  /** A Markdown section that says what to score, such as a diff. The loop bounds it, and fences what others wrote. */
  subject: string;
  /** Whether a tester may use the app. Each answer then says what would show its criterion to be met. */
  hasApp?: boolean;
  /** The earlier findings that it is asked about, since its silence would not show them fixed. */
  earlier?: Pick<FollowUp, "asked" | "change">;
}

export interface Scoring {
  /** Out of 100. */
  score: number;
  /** One for each criterion, in the rubric's order. */
  answers: Answer[];
  findings: LocatedFinding[];
  /** The ids of the earlier findings that it says are fixed. */
  fixed: string[];
}

type ScorerFacts = Omit<ScorerBrief, "earlier"> & { earlier: string; secondLook: string; reproGuide: string };

export const scorerRole: Role<ScorerFacts> = { name: "scorer", access: "scratch", prompt };

/** One fresh scorer's view of a commit, with its findings confirmed and its score worked out by pawl. */
export async function score(
  run: Run,
  key: string,
  at: Snapshot,
  brief: ScorerBrief,
  repros: Repros = new Repros(run, `${key}/repros`),
): Promise<Scoring> {
  const { rubric, hasApp = false } = brief;
  const plain = z.object({
    id: z.enum(rubric.map(({ id }) => id)),
    met: z.enum(VERDICTS),
    evidence: z.string().default(""),
  });
  const answer: z.ZodType<Answer> = hasApp ? plain.extend({ shownBy: z.enum(PROOFS).default("browser") }) : plain;
  const { asked = [], change = "" } = brief.earlier ?? {};
  const schema = withFixed({ criteria: z.array(answer), findings: z.array(claimSchema).default([]) }, asked);
  const earlier = followUpText(asked, change);
  const graded = rubric.map(({ isPenalty = false, partly = "", no = "", ...rest }) => ({
    ...rest,
    isPenalty,
    partly,
    no,
  }));
  const facts = { ...brief, rubric: graded, hasApp, earlier, secondLook: "", reproGuide: REPRO_GUIDE };
  const reply = await run.ask(key, scorerRole, facts, at, schema);
  const findings = await confirmClaims(run, key, {
    commit: at.commit,
    claims: reply.findings,
    earlier: asked,
    repros,
    askAgain: (place, secondLook, mended) => run.tryAsk(place, scorerRole, { ...facts, secondLook }, at, mended),
  });
  const answers = reply.criteria.map((given) => ({ ...given, evidence: oneLine(given.evidence, 500) }));
  return scoringOf(rubric, answers, { findings, fixed: reply.fixed ?? [] });
}

/** Several views of one commit as one: a criterion is met only as far as all who answered it agree. */
export function merged(rubric: readonly Criterion[], scorings: readonly Scoring[]): Scoring {
  const answers = scorings.flatMap((scoring) => scoring.answers);
  const findings = scorings.flatMap((scoring) => scoring.findings);
  return scoringOf(rubric, answers, { findings, fixed: scorings.flatMap(({ fixed }) => fixed) });
}

/** What rules out `done` whatever the score, a line each. */
export function vetoesOf(rubric: readonly Criterion[], { answers, findings }: Omit<Scoring, "fixed">): string[] {
  const unmet = rubric.filter(({ required }, index) => required && answers[index]?.met !== "yes");
  const critical = findings.filter(({ severity }) => severity === "critical");
  return [
    ...unmet.map(({ id, text }) => `the required criterion ${id} is not met (${oneLine(text)})`),
    ...new Set(
      critical.map(({ title, isVerified }) =>
        isVerified ? `a critical finding is open: ${title}` : `a critical finding's quote was not found: ${title}`,
      ),
    ),
  ];
}

/** The criteria that are not met in full, weightiest first, as a builder's `missing`. */
export function shortfallsOf(rubric: readonly Criterion[], { answers }: Scoring): string[] {
  return rubric
    .map((criterion, index) => ({ ...criterion, ...answers[index] }))
    .filter(({ met }) => met !== "yes")
    .sort((a, b) => Number(b.required) - Number(a.required) || b.weight - a.weight)
    .map(({ text, met, evidence }) => `${met === "no" ? "Not" : "Partly"} met: ${oneLine(text, 2000)} (${evidence})`);
}

function scoringOf(
  rubric: readonly Criterion[],
  answers: Answer[],
  said: Pick<Scoring, "findings" | "fixed">,
): Scoring {
  return { score: scoreOf(rubric, answers), answers: worstAnswers(rubric, answers), ...said };
}
