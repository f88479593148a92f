import type { Gauges, Run } from "../../api.ts";
import { SECOND } from "../../system/duration.ts";
import { count } from "../../system/text.ts";

const RESOURCES = ["rounds", "costUsd", "tokens", "unpricedTokens", "workMs"] as const;
/** What pawl does around one run of the benchmark, at most. */
const OVERHEAD_MS = 100;
/** With their warm-ups, the fewest from which a noisy gain is reported. */
const FINAL_PAIRS = 12;
const PAIRS_FOR_A_GAIN = 14 + FINAL_PAIRS;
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

  /** `seconds` is what one run of the benchmark takes. */
  static async open(run: Run, seconds: number, isNoisy: boolean): Promise<Allowance> {
    const allowance = new Allowance(run, await run.gauges("baseline/gauges"), 2 * (seconds * SECOND + OVERHEAD_MS));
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

  /** Whether another round like the dearest so far would fit, and the final pairs after it. */
  hasRoom(isNoisy: boolean): boolean {
    const reserveMs = this.pairMs * (isNoisy ? FINAL_PAIRS : FINAL_PAIRS / 4);
    return RESOURCES.every((resource) => {
      const left = this.left(resource) - (resource === "workMs" ? reserveMs : 0);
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
