import { type Estimate, mean, meanEstimate, rateEstimate } from "../../evidence/interval.ts";
import type { Trial } from "./lab.ts";

/** One arm's sound trials, summed up. */
export interface Figures {
  trials: number;
  evals: number;
  passRate: Estimate;
  /** None where the agent counts no tokens, or there is one trial only. */
  tokens: Estimate | null;
  seconds: Estimate | null;
  /** The trials in which the agent was seen to use the skill; `null` if it does not tell. */
  uses: number | null;
}

export function figuresOf(all: readonly Trial[]): Figures | null {
  const trials = all.filter(({ score }) => score !== null);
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
  const gains = [...scoresByEval(after)].flatMap(([id, score]) =>
    earlier.has(id) ? score - (earlier.get(id) ?? 0) : [],
  );
  // Thirds do not add up to the last digit, and a tie must not pass for a gain.
  return gains.length > 0 ? Number(mean(gains).toFixed(6)) : null;
}

export function scoresByEval(trials: readonly Trial[]): Map<string, number> {
  const scores = new Map<string, number[]>();
  for (const { task, score } of trials)
    if (score !== null) scores.set(task.id, [...(scores.get(task.id) ?? []), score]);
  return new Map([...scores].map(([id, all]) => [id, mean(all)]));
}

export function isFailure({ score }: Trial): boolean {
  return score !== null && score < 1;
}
