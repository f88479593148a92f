import type { Gauges, Run } from "../../api.ts";
import { MINUTE } from "../../system/duration.ts";
import { count } from "../../system/text.ts";

const RESOURCES = ["rounds", "costUsd", "tokens", "unpricedTokens", "workMs"] as const;
/** Before the first round, the start is built once and run five times. */
const OPENING_PAIRS = 2.5;
/** The fewest from which a gain is reported, with their warm-ups and a margin. */
const FINAL_PAIRS = { noisy: 15, exact: 5 };
const PAIRS_FOR_A_GAIN = 14 + FINAL_PAIRS.noisy;
/** To end an agent and keep its work takes time too, however quick the benchmark is. */
const WIND_DOWN = { mostMs: MINUTE, shareOfLimit: 0.1 };
/** The final pairs need no money, but they do need time, so a round must not take the last of that. */
const TIME_MARGIN = 1.5;

/** Sees a limit coming, so that the run can confirm its gain and end by itself. */
export class Allowance {
  /** The most that one round has used of each. */
  private readonly dearest = new Map<keyof Gauges, number>();

  private constructor(
    private readonly run: Run,
    private gauges: Gauges,
    private readonly pairMs: number,
  ) {}

  /** `earlier` is from before the start was measured. What that took tells what pairs will, with all that is around them. */
  static async open(run: Run, earlier: Gauges, isNoisy: boolean): Promise<Allowance> {
    const gauges = await run.gauges("baseline/gauges");
    const allowance = new Allowance(run, gauges, (gauges.workMs.used - earlier.workMs.used) / OPENING_PAIRS);
    if (isNoisy && allowance.pairs < PAIRS_FOR_A_GAIN) {
      const text = `There is time for ${count(allowance.pairs, "pair")} of runs, and one gain takes about ${PAIRS_FOR_A_GAIN} to prove and confirm.`;
      run.tell("benchmark/slow", "warning", `${text} Raise --max-time, or shorten the benchmark.`);
    }
    return allowance;
  }

  /** How many pairs of runs there is time for. */
  get pairs(): number {
    return Math.floor(this.left("workMs") / this.pairMs);
  }

  /** The time that the final pairs need. */
  reserveMs(isNoisy: boolean): number {
    const windDownMs = Math.min(WIND_DOWN.mostMs, WIND_DOWN.shareOfLimit * (this.gauges.workMs.limit ?? 0));
    return windDownMs + this.pairMs * FINAL_PAIRS[isNoisy ? "noisy" : "exact"];
  }

  /** Whether another round like the dearest so far would fit, and the final pairs after it. */
  hasRoom(isNoisy: boolean): boolean {
    return RESOURCES.every((resource) => {
      const left = this.left(resource) - (resource === "workMs" ? this.reserveMs(isNoisy) : 0);
      return left > 0 && left >= (this.dearest.get(resource) ?? 0) * (resource === "workMs" ? TIME_MARGIN : 1);
    });
  }

  async afterRound(key: string): Promise<void> {
    const before = this.gauges;
    this.gauges = await this.run.gauges(`${key}/gauges`);
    for (const resource of RESOURCES) {
      const used = this.gauges[resource].used - before[resource].used;
      this.dearest.set(resource, Math.max(used, this.dearest.get(resource) ?? 0));
    }
  }

  private left(resource: keyof Gauges): number {
    const { used, limit } = this.gauges[resource];
    return (limit ?? Number.POSITIVE_INFINITY) - used;
  }
}
