import { seeded } from "../../judging/chance.ts";
import { smallestProvableGain } from "../../judging/gate-power.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import type { SkillInput } from "./input.ts";

/** How a run means to spend its trials. */
export interface TrialPlan {
  /** The evals that the improver may learn from, and those that it never sees. */
  learning: ReadyEval[];
  heldOut: ReadyEval[];
  maxTrials: number;
  /** How many evals, repeats included, are run in each arm at the start. */
  measurements: number;
  /** What the screens must leave for the first finalist. */
  gatePairs: number;
  finalists: number;
  smallestGain: number | null;
}

const DEFAULT_TRIALS = 200;
/** Every edit is screened on all of them. */
const MAX_LEARNING_EVALS = 10;
/** Fewer than this could not even show that a skill helps every time. */
const FEWEST_MEASUREMENTS = 8;
const MEASURE_ONLY = { repeats: 3, fewest: 12 };
/** The most of the budget for the first measurement, and of the rest for screens. */
const SHARE = 0.35;
/** Each further finalist raises the bar for all, which only a larger budget can afford. */
const PAIRS_A_FINALIST = 12;
const MAX_FINALISTS = 3;

export function planOf(input: SkillInput, evals: readonly ReadyEval[], maxRounds: number, spent = 0): TrialPlan {
  const { learning, heldOut } = split(evals, input.seed);
  const arms = armsOf(input);
  const inWholeRepeats = (least: number): number => evals.length * Math.ceil(least / evals.length);
  const planWith = (maxTrials: number, measurements: number, gatePairs: number, finalists: number): TrialPlan => {
    const smallestGain = smallestProvableGain({ finalists, maxPairs: gatePairs || measurements });
    return { learning, heldOut, maxTrials, measurements, gatePairs, finalists, smallestGain };
  };

  const maxTrials = Math.max((input.maxTrials ?? DEFAULT_TRIALS) - spent, 2);
  if (input.retest) return planWith(maxTrials, 0, Math.floor(maxTrials / 2), 1);
  if (input.onlyMeasures || learning.length === 0) {
    const usual = inWholeRepeats(Math.max(MEASURE_ONLY.repeats * evals.length, MEASURE_ONLY.fewest));
    const most = Math.min(Math.floor(maxTrials / arms), input.maxTrials === null ? usual : Infinity);
    return planWith(maxTrials, most < evals.length ? most : most - (most % evals.length), 0, 1);
  }

  const measurements = Math.min(inWholeRepeats(FEWEST_MEASUREMENTS), Math.floor((maxTrials * SHARE) / arms) || 1);
  const rest = maxTrials - measurements * arms;
  const screens = Math.min(Math.floor((rest * SHARE) / learning.length) || 1, maxRounds);
  const gatePairs = Math.max(Math.floor((rest - screens * learning.length) / 2), 0);
  const finalists = Math.min(Math.floor(gatePairs / PAIRS_A_FINALIST) || 1, MAX_FINALISTS, maxRounds);
  const plan = planWith(maxTrials, measurements, gatePairs, finalists);
  return gatePairs > 0 ? plan : { ...plan, smallestGain: null };
}

/** A description cannot fire where there is no skill, so that arm would tell nothing. */
export function armsOf({ ofTriggers }: SkillInput): number {
  return ofTriggers ? 1 : 2;
}

/** Each eval draws its own lot, so that adding one moves few others across. Both sides get both kinds of trigger. */
function split(evals: readonly ReadyEval[], seed: number): Pick<TrialPlan, "learning" | "heldOut"> {
  const lots = evals.map((one) => ({ one, lot: seeded(seed, one.id)() })).sort((a, b) => a.lot - b.lot);
  const learning = [null, true, false].flatMap((kind) => {
    const alike = lots.map(({ one }) => one).filter(({ shouldTrigger }) => shouldTrigger === kind);
    return alike.slice(0, Math.min(alike.length / 2, (alike.length * MAX_LEARNING_EVALS) / evals.length));
  });
  return { learning, heldOut: evals.filter((one) => !learning.includes(one)) };
}
