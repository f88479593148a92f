import { isFailure } from "./figures.ts";
import { reserveOf } from "./plan.ts";
import type { Study } from "./study.ts";

/** Why a run goes no further. */
export type Stop =
  | "measured"
  | "retested"
  | "broken"
  | "few-evals"
  | "too-easy"
  | "nothing-to-learn"
  | "no-ideas"
  | "refusals"
  | "edited"
  | "trials"
  | "finalists"
  | "rounds";

const MAX_REFUSALS_IN_A_ROW = 3;

/** What stands in the way of this round, if anything. */
export async function whyStop(study: Study, round: number): Promise<Stop | undefined> {
  const { plan, lab, rounds, candidates, learningEvals, heldOutEvals } = study;
  if (study.edited.length > 0) return "edited";
  if (learningEvals.length === 0 || heldOutEvals.length === 0) return "few-evals";

  const hasFailures = (): boolean => lab.trialsOf(study.draft, learningEvals).some(isFailure);
  const canScreen = (): boolean =>
    lab.trialsLeft - learningEvals.length >= 2 * (round === 1 ? 1 : Math.max(reserveOf(plan, candidates.length), 1));
  const limit = limitOf(study, round, canScreen());
  // One clean pass may be luck.
  if (!hasFailures() && !limit) await lab.runAll(learningEvals.map((task) => ({ task, version: study.draft })));
  if (!hasFailures()) {
    const trials = lab.trialsOf(study.draft);
    if (trials.some(({ score }) => score !== null)) return trials.some(isFailure) ? "nothing-to-learn" : "too-easy";
  }

  const latest = rounds.slice(-MAX_REFUSALS_IN_A_ROW);
  return latest.every(({ verdict }) => verdict === "refused") ? "refusals" : limitOf(study, round, canScreen());
}

function limitOf({ run, plan, candidates }: Study, round: number, canScreen: boolean): Stop | undefined {
  if (candidates.length >= plan.finalists) return "finalists";
  if (round > run.charter.limits.maxRounds) return "rounds";
  return canScreen ? undefined : "trials";
}
