import { stringify } from "yaml";
import { clip, oneLine } from "../../system/text.ts";
import type { Eval } from "./evals/evals.ts";
import { byEval, isFailure, passRateOf } from "./figures.ts";
import type { Trial } from "./lab.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/** All that the improver is told. It is drawn from the learning evals alone. */
export interface Briefing {
  main: string;
  isWorkflow: boolean;
  ofTriggers: boolean;
  withSkill: string;
  without: string;
  notes: string[];
  tried: string;
  failures: string[];
  passes: string;
}

const MAX_FAILURES = 6;
const MAX_EXCERPT_LENGTH = 1200;
const MAX_ACTIONS = 10;
const MAX_OUTPUTS = 3;

export function briefingOf({ run, input, subject, lab, lineage, roundLog, learningEvals }: Study): Briefing {
  const trials = lab.trialsOf(lineage.draft, learningEvals);
  const lastFailures = [...byEval(trials.filter(isFailure)).values()].flatMap((own) => own.slice(-1));
  const passes = learningEvals.filter((one) => passRateOf(lab.trialsOf(lineage.draft, [one])) === 1);
  const edits = roundLog.learning.rounds.filter(({ round }) => round > 0);
  return {
    main: input.skill.main,
    isWorkflow: input.skill.isWorkflow,
    ofTriggers: input.ofTriggers,
    notes: [subject.notes, ...run.heard.flatMap(({ notes }) => notes)].filter(Boolean),
    withSkill: percent(passRateOf(trials)) || "an unknown share",
    without: percent(passRateOf(lab.trialsOf(null, learningEvals))),
    tried: edits.map(({ tried, verdict, evidence }) => JSON.stringify({ tried, verdict, evidence })).join("\n"),
    failures: lastFailures
      .slice(0, MAX_FAILURES)
      .map((trial) => describeFailure(trial, passRateOf(lab.trialsOf(null, [trial.eval])))),
    passes: passes.map((one) => `${triggerOf(one)}${oneLine(one.prompt, 160)}`).join("\n"),
  };
}

function describeFailure(trial: Trial, without: number | null): string {
  const { marks, usedSkill, actions, reply, outputs } = trial;
  const { prompt, expectedOutput, shouldTrigger } = trial.eval;
  const excerpt = (text: string): string | undefined => clip(text, MAX_EXCERPT_LENGTH) || undefined;
  if (shouldTrigger !== null) {
    const choice = { shouldUseTheSkill: shouldTrigger, usedTheSkill: Boolean(usedSkill) };
    return stringify({ task: excerpt(prompt), ...choice }, { lineWidth: 0 });
  }
  const shown = outputs.slice(0, MAX_OUTPUTS).map(({ path, text }) => [path, excerpt(text)]);
  const account = {
    task: excerpt(prompt),
    expected: excerpt(expectedOutput),
    unmet: marks
      .filter(({ passed }) => !passed)
      .map(({ text, evidence }) => ({ expectation: excerpt(text), evidence: excerpt(evidence) })),
    usedTheSkill: usedSkill ?? undefined,
    scoreWithoutTheSkill: percent(without) || undefined,
    actions: actions.length > 0 ? actions.slice(0, MAX_ACTIONS) : undefined,
    reply: excerpt(reply),
    filesWritten: shown.length > 0 ? Object.fromEntries(shown) : undefined,
  };
  return stringify(account, { lineWidth: 0 });
}

function triggerOf({ shouldTrigger }: Eval): string {
  return shouldTrigger === null ? "" : `(should ${shouldTrigger ? "" : "not "}use the skill) `;
}
