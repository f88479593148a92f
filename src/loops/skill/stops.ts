import { isFailure } from "./figures.ts";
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
  const { lab, lineage, logbook, learningEvals, heldOutEvals } = study;
  const { draft } = lineage;
  if (lineage.editedPaths.length > 0) return "edited";
  if (learningEvals.length === 0 || heldOutEvals.length === 0) return "few-evals";

  const hasFailures = (): boolean => lab.trialsOf(draft, learningEvals).some(isFailure);
  // One clean pass may be luck.
  if (!hasFailures() && !limitOf(study, round)) await lab.runEach(learningEvals, draft);
  if (!hasFailures() && lab.trialsOf(draft, learningEvals).some(({ score }) => score === 1)) {
    return lab.trialsOf(draft).some(isFailure) ? "nothing-to-learn" : "too-easy";
  }
  const isStuck = logbook.rounds.slice(-MAX_REFUSALS_IN_A_ROW).every(({ verdict }) => verdict === "refused");
  return isStuck ? "refusals" : limitOf(study, round);
}

function limitOf(study: Study, round: number): Stop | undefined {
  const { run, plan, lab, lineage, learningEvals } = study;
  if (lineage.finalists.length >= plan.finalists) return "finalists";
  if (round > run.limits.maxRounds) return "rounds";
  // However small the budget, one edit and one pair give the person something to judge.
  const canScreen = round === 1 ? lab.trialsLeft >= learningEvals.length + 2 : study.canSpare(learningEvals.length);
  return canScreen ? undefined : "trials";
}
