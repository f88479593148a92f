import { z } from "zod";
import type { Role, Run, Snapshot } from "../api.ts";
import { claimSchema, headingOf, type LocatedFinding } from "../ratchet/finding.ts";
import { oneLine } from "../system/text.ts";
import type { Criterion } from "./rubric.ts";
import { type Answer, scoreOf, VERDICTS, worstAnswers } from "./score.ts";
import prompt from "./scorer.md";
import { verifyClaims } from "./verification.ts";

/** All that a scorer is told. Earlier scores and the builder's words are never part of it. */
export interface ScorerBrief {
  /** What the work should do. */
  description: string;
  rubric: Criterion[];
  /** What pawl itself has found by running things, a line each. */
  observed: string[];
  /** A Markdown section that says what to score, such as a diff. The loop bounds it, and fences what others wrote. */
  subject: string;
  /** Earlier findings that the scorer is asked about, since its silence alone would not show them fixed. */
  rechecks?: LocatedFinding[];
}

export interface Scoring {
  /** Out of 100. */
  score: number;
  /** One for each criterion, in the rubric's order. */
  answers: Answer[];
  findings: LocatedFinding[];
}

export const scorerRole: Role<Omit<ScorerBrief, "rechecks"> & { rechecks: { heading: string; quote: string }[] }> = {
  name: "scorer",
  access: "read",
  prompt,
};

/** One fresh scorer's view of a commit, with its quotes verified and its score worked out by pawl. */
export async function score(run: Run, key: string, at: Snapshot, brief: ScorerBrief): Promise<Scoring> {
  const { rubric } = brief;
  const answer = z.object({
    id: z.enum(rubric.map(({ id }) => id)),
    met: z.enum(VERDICTS),
    evidence: z.string().default(""),
  });
  const schema = z.object({ criteria: z.array(answer), findings: z.array(claimSchema).default([]) });
  const rechecks = (brief.rechecks ?? []).map((finding) => ({ heading: headingOf(finding), quote: finding.quote }));
  const reply = await run.ask(key, scorerRole, { ...brief, rechecks }, at, schema);
  const answers = reply.criteria.map((given) => ({ ...given, evidence: oneLine(given.evidence, 500) }));
  return scoringOf(rubric, answers, await verifyClaims(run, `${key}/quotes`, at.commit, reply.findings));
}

/** Several views of one commit as one: a criterion is met only as far as all who answered it agree. */
export function merged(rubric: readonly Criterion[], scorings: readonly Scoring[]): Scoring {
  const answers = scorings.flatMap((scoring) => scoring.answers);
  const findings = scorings.flatMap((scoring) => scoring.findings);
  return scoringOf(rubric, answers, findings);
}

/** What rules out `done` whatever the score, a line each. */
export function vetoesOf(rubric: readonly Criterion[], { answers, findings }: Scoring): string[] {
  const unmet = rubric.filter(({ required }, index) => required && answers[index]?.met !== "yes");
  const critical = findings.filter(({ severity, isVerified }) => severity === "critical" && isVerified);
  return [
    ...unmet.map(({ id, text }) => `the required criterion ${id} is not met (${oneLine(text)})`),
    ...new Set(critical.map(({ title }) => `a critical finding is open: ${title}`)),
  ];
}

/** The criteria that are not met in full, weightiest first, as a builder's `missing`. */
export function shortfallsOf(rubric: readonly Criterion[], { answers }: Scoring): string[] {
  return rubric
    .map((criterion, index) => ({ ...criterion, ...answers[index] }))
    .filter(({ met }) => met !== "yes")
    .sort((a, b) => Number(b.required) - Number(a.required) || b.weight - a.weight)
    .map(({ text, met, evidence }) => `${met === "no" ? "Not" : "Partly"} met: ${oneLine(text, 250)} (${evidence})`);
}

function scoringOf(rubric: readonly Criterion[], answers: Answer[], findings: LocatedFinding[]): Scoring {
  return { score: scoreOf(rubric, answers), answers: worstAnswers(rubric, answers), findings };
}
