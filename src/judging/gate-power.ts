import { evidenceAfter, type GateRules, HOPELESS, thresholdOf } from "./gate.ts";

type GateBudget = Pick<GateRules, "finalists" | "maxPairs">;

/** A gain counts as provable if the gate proves it this often. */
const POWER = 0.8;
const GAINS = Array.from({ length: 20 }, (_, index) => (index + 1) / 20);
/** By then nearly every gate has closed, and further pairs change no estimate. */
const HORIZON = 300;

/**
 * The smallest rise in a pass rate, in steps of 0.05, that the gate proves four times in five; `null` if none.
 * It is reckoned for rates on either side of one half, where chance is loudest.
 */
export function smallestProvableGain(budget: GateBudget): number | null {
  return GAINS.find((gain) => chanceOfProof((1 - gain) / 2, (1 + gain) / 2, budget) >= POWER) ?? null;
}

/** The pairs that a candidate needs if it wins every one. */
export function fewestPairs(finalists: number): number {
  let wins = 1;
  while (evidenceAfter(wins, 0) < thresholdOf(finalists)) wins++;
  return wins;
}

/** How often a gate that gives up proves a candidate, where each side passes a task at its rate or fails it. */
export function chanceOfProof(incumbent: number, candidate: number, { finalists, maxPairs }: GateBudget): number {
  const win = candidate * (1 - incumbent);
  const loss = incumbent * (1 - candidate);
  const pairs = Math.min(maxPairs, HORIZON);
  // Ties move nothing, so follow the decisive pairs alone, and ask apart how many of those there will be.
  const decisive = binomial(pairs, win + loss);
  const share = win / (win + loss || 1);

  let openByWins = new Map([[0, 1]]);
  let proven = 0;
  let chance = 0;
  for (let played = 1; played <= pairs; played++) {
    const next = new Map<number, number>();
    for (const [wins, odds] of openByWins) {
      next.set(wins + 1, (next.get(wins + 1) ?? 0) + odds * share);
      next.set(wins, (next.get(wins) ?? 0) + odds * (1 - share));
    }
    for (const [wins, odds] of next) {
      const evidence = evidenceAfter(wins, played - wins);
      if (evidence >= thresholdOf(finalists)) proven += odds;
      if (evidence >= thresholdOf(finalists) || evidence <= HOPELESS) next.delete(wins);
    }
    openByWins = next;
    chance += proven * (decisive[played] ?? 0);
  }
  return chance;
}

/** The chance of each number of hits, from none to `tries`. */
function binomial(tries: number, rate: number): number[] {
  let chances = [1];
  for (let tried = 0; tried < tries; tried++) {
    const before = chances;
    chances = [...before, 0].map((chance, hits) => chance * (1 - rate) + (before[hits - 1] ?? 0) * rate);
  }
  return chances;
}
