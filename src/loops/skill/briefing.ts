import { stringify } from "yaml";
import type { Eval } from "../../skills/evals.ts";
import { clip, oneLine } from "../../system/text.ts";
import { isFailure, passRateOf } from "./figures.ts";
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
  journal: string;
  failures: string[];
  passes: string;
}

const MAX_FAILURES = 6;
const MAX_EXCERPT_LENGTH = 1200;
const MAX_ACTIONS = 10;
const MAX_OUTPUTS = 3;

export function briefingOf({ job, lab, draft, notes, learning, learningEvals }: Study): Briefing {
  const trials = lab.trialsOf(draft, learningEvals);
  const failures = [...new Map(trials.filter(isFailure).map((trial) => [trial.task, trial])).values()];
  const passes = learningEvals.filter((task) => passRateOf(lab.trialsOf(draft, [task])) === 1);
  const edits = learning.rounds.filter(({ round }) => round > 0);
  return {
    main: job.skill.main,
    isWorkflow: job.skill.isWorkflow,
    ofTriggers: job.ofTriggers,
    notes,
    withSkill: percent(passRateOf(trials)) || "an unknown share",
    without: percent(passRateOf(lab.trialsOf(null, learningEvals))),
    journal: edits.map(({ tried, verdict, evidence }) => JSON.stringify({ tried, verdict, evidence })).join("\n"),
    failures: failures
      .slice(0, MAX_FAILURES)
      .map((trial) => describeFailure(trial, passRateOf(lab.trialsOf(null, [trial.task])))),
    passes: passes.map((task) => `${triggerOf(task)}${oneLine(task.prompt, 160)}`).join("\n"),
  };
}

function describeFailure({ task, marks, usedSkill, actions, reply, outputs }: Trial, without: number | null): string {
  const excerpt = (text: string): string | undefined => clip(text, MAX_EXCERPT_LENGTH) || undefined;
  if (task.shouldTrigger !== null) {
    const choice = { shouldUseTheSkill: task.shouldTrigger, usedTheSkill: Boolean(usedSkill) };
    return stringify({ task: excerpt(task.prompt), ...choice }, { lineWidth: 0 });
  }
  const shown = outputs.slice(0, MAX_OUTPUTS).map(({ path, text }) => [path, excerpt(text)]);
  const account = {
    task: excerpt(task.prompt),
    expected: excerpt(task.expectedOutput),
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
