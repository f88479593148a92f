import { isFailure } from "./figures.ts";
import type { Study } from "./study.ts";

/** Why a run goes no further. */
export type Stop =
  | "measured"
  | "retested"
  | "broken"
  | "few-evals"
  | "too-easy"
  | "no-room"
  | "nothing-to-learn"
  | "no-ideas"
  | "refusals"
  | "edited"
  | "trials"
  | "finalists"
  | "rounds";

const MAX_REFUSALS_IN_A_ROW = 3;
/** A smaller gate proves little, whatever the room. Its pairs are kept, for a later run to add to. */
const USUAL_GATE_PAIRS = 20;

/** What stands in the way of this round, if anything. */
export async function whyStop(study: Study, round: number): Promise<Stop | undefined> {
  const { lab, lineage, roundLog, learningEvals, heldOutEvals } = study;
  const { draft } = lineage;
  if (lineage.editedPaths.length > 0) return "edited";
  if (learningEvals.length === 0 || heldOutEvals.length === 0) return "few-evals";

  const hasFailures = (): boolean => lab.trialsOf(draft, learningEvals).some(isFailure);
  // One clean pass may be luck.
  if (!hasFailures() && !limitOf(study, round)) await lab.runEach(learningEvals, draft);
  if (!hasFailures() && lab.trialsOf(draft, learningEvals).some(({ score }) => score === 1)) {
    return lab.trialsOf(draft).some(isFailure) ? "nothing-to-learn" : "too-easy";
  }
  const isStuck = roundLog.rounds.slice(-MAX_REFUSALS_IN_A_ROW).every(({ verdict }) => verdict === "refused");
  if (isStuck) return "refusals";
  const limit = limitOf(study, round);
  if (limit || hasRoom(study)) return limit;
  // So may a high rate be.
  await lab.runEach(heldOutEvals, draft);
  return hasRoom(study) ? limitOf(study, round) : "no-room";
}

/** Whether the skill fails often enough for an edit that mends it to be proven. */
function hasRoom(study: Study): boolean {
  const { plan, lab, lineage } = study;
  const pairs = lineage.finalists.length === 0 ? plan.gatePairs : Math.floor(lab.trialsLeft / 2);
  return lineage.pile.length > 0 || study.provableGain(Math.max(pairs, USUAL_GATE_PAIRS)) !== null;
}

function limitOf(study: Study, round: number): Stop | undefined {
  const { run, plan, lab, lineage, learningEvals } = study;
  if (lineage.finalists.length >= plan.finalists) return "finalists";
  if (round > run.limits.maxRounds) return "rounds";
  // However small the budget, one edit and one pair give the person something to judge.
  const hasNoEdit = study.roundLog.rounds.every((one) => one.round === 0 || one.verdict === "refused");
  const isAffordable = hasNoEdit ? lab.trialsLeftAfter(1) >= 2 : study.canSpare(learningEvals.length, 1);
  return isAffordable ? undefined : "trials";
}
