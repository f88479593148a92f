import { mean, meanEstimate, rateEstimate } from "../../judging/interval.ts";
import { groupBy } from "../../system/group-by.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import type { Trial } from "./lab.ts";
import type { Figures } from "./result.ts";

export function figuresOf(all: readonly Trial[]): Figures | null {
  const trials = all.filter(isSound);
  const rate = passRateOf(trials);
  if (rate === null) return null;
  const tokens = trials.map((trial) => trial.tokens);
  return {
    trials: trials.length,
    evals: scoresByEval(trials).size,
    passRate: rateEstimate(rate, trials.length),
    tokens: tokens.includes(0) ? null : meanEstimate(tokens),
    seconds: meanEstimate(trials.map(({ ms }) => ms / 1000)),
    uses: trials.every(({ usedSkill }) => usedSkill === null)
      ? null
      : trials.filter(({ usedSkill }) => usedSkill).length,
  };
}

/** Every eval weighs the same, however often it was run. */
export function passRateOf(trials: readonly Trial[]): number | null {
  const scores = [...scoresByEval(trials).values()];
  return scores.length > 0 ? mean(scores) : null;
}

/** How much better `after` did than `before`, on the evals that both have a score for. */
export function gainOf(before: readonly Trial[], after: readonly Trial[]): number | null {
  const earlier = scoresByEval(before);
  const gains = [...scoresByEval(after)].flatMap(([one, score]) => {
    const was = earlier.get(one);
    return was === undefined ? [] : score - was;
  });
  // Thirds do not add up to the last digit, and a tie must not pass for a gain.
  return gains.length > 0 ? Number(mean(gains).toFixed(6)) : null;
}

/** Each arm's trials of the evals that all have a score for. An arm that broke on the hard ones would look better. */
export function onSharedEvals(arms: readonly (readonly Trial[])[]): Trial[][] {
  const scored = arms.map(scoresByEval);
  return arms.map((trials) => trials.filter((trial) => scored.every((scores) => scores.has(trial.eval))));
}

/** The mean score of each eval that has a sound trial. */
export function scoresByEval(trials: readonly Trial[]): Map<ReadyEval, number> {
  const groups = [...byEval(trials.filter(isSound))];
  return new Map(groups.map(([one, own]) => [one, mean(own.map(({ score }) => score ?? 0))]));
}

export function byEval(trials: readonly Trial[]): Map<ReadyEval, Trial[]> {
  return groupBy(trials, (trial) => trial.eval);
}

export function isSound({ score }: Trial): boolean {
  return score !== null;
}

export function isFailure({ score }: Trial): boolean {
  return score !== null && score < 1;
}
