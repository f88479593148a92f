import type { GateEvidence } from "../../judging/gate.ts";
import type { Estimate } from "../../judging/interval.ts";
import { count } from "../../system/text.ts";
import type { Trial } from "./lab.ts";
import type { Figures } from "./result.ts";

export function percent(rate: number | null | undefined): string {
  return typeof rate === "number" ? `${Math.round(rate * 100)}%` : "";
}

export function points(gain: number): string {
  return count(Math.round(gain * 100), "point");
}

/** `83% passed (55–95%), 1,200 tokens (1,100–1,300), 4.1 s (3.2–5.0), in 12 trials of 12 evals`. */
export function describeFigures({ passRate, tokens, seconds, trials, evals }: Figures): string {
  const ranged = ({ value, low, high }: Estimate, unit: string, digits: number): string => {
    const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    const [at, from, to] = [value, low, high].map((amount) => amount.toLocaleString("en-US", format));
    return `${at} ${unit} (${from}–${to})`;
  };
  return [
    `${percent(passRate.value)} passed (${Math.round(passRate.low * 100)}–${percent(passRate.high)})`,
    tokens && ranged(tokens, "tokens", 0),
    seconds && ranged(seconds, "s", seconds.value < 1 ? 2 : 1),
    `in ${count(trials, "trial")} of ${count(evals, "eval")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeFault(trial: Trial): string {
  return `Eval ${trial.eval.id}: ${trial.fault?.reason}`;
}

/** `8 wins, 1 loss and 3 ties on 6 held-out evals`. */
export function describeEvidence({ wins, losses, ties, broken, tasks }: GateEvidence): string {
  const tally = `${count(wins, "win")}, ${losses} ${losses === 1 ? "loss" : "losses"} and ${count(ties, "tie")}`;
  return `${tally} on ${count(tasks, "held-out eval")}${broken > 0 ? `; ${count(broken, "broken pair")} left out` : ""}`;
}
