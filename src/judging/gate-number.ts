import { type GateRules, type Verdict, weigh } from "./gate.ts";
import { centreEstimate, type Estimate, median } from "./interval.ts";

/** One fresh run of each side. `null` is a run that gave no number. */
export interface NumberPair {
  incumbent: number | null;
  candidate: number | null;
}

export interface SoundPair {
  incumbent: number;
  candidate: number;
}

/** Every round may ask, so a change that does nothing gets through at most one time in 50. */
const RULES: GateRules = { finalists: 1, odds: 50, maxPairs: 30, givesUp: true };

export function isSound(pair: NumberPair): pair is SoundPair {
  return pair.incumbent !== null && pair.candidate !== null;
}

/**
 * The paired gate for a noisy number. Only who won a pair counts, so neither a spike nor a drift of the machine can
 * pass for a gain. `sign` is 1 where more is better, and -1 where less is. `null` while further pairs are wanted.
 */
export function weighNumbers(pairs: readonly NumberPair[], sign: 1 | -1): Verdict | null {
  const scoreOf = (own: number | null, other: number | null): number | null =>
    own === null ? null : Number(other !== null && sign * own > sign * other);
  const scored = pairs.map(({ incumbent, candidate }) => ({
    task: "",
    incumbent: scoreOf(incumbent, candidate),
    candidate: scoreOf(candidate, incumbent),
  }));
  return weigh(scored, RULES).verdict;
}

/** The incumbent's usual value, and what the candidate's is while the incumbent has that. */
export function estimateChange(pairs: readonly SoundPair[]): { before: number; after: Estimate } {
  const before = median(pairs.map(({ incumbent }) => incumbent));
  // Load multiplies a time, so ratios stay the same through it. They need values on one side of zero.
  const hasRatios = pairs.every(({ incumbent, candidate }) => incumbent * before > 0 && candidate * before > 0);
  const { value, low, high } = centreEstimate(
    pairs.map(({ incumbent, candidate }) => (hasRatios ? Math.log(candidate / incumbent) : candidate - incumbent)),
  );
  const shifted = (by: number): number =>
    by === 0 ? before : Number((hasRatios ? before * Math.exp(by) : before + by).toPrecision(14));
  const ends = [shifted(low), shifted(high)];
  return { before, after: { value: shifted(value), low: Math.min(...ends), high: Math.max(...ends) } };
}
