import type { Gauges, Run } from "../../../api.ts";

const SPENT = ["costUsd", "tokens", "unpricedTokens"] as const;

/** Most agents cannot be stopped at a limit in mid-call, so a round has only the builders that what is left pays for. */
export class Seats {
  private last: { gauges: Gauges; taken: number } | undefined;

  constructor(private readonly run: Run) {}

  /** At least one, going by what a builder took in the round before. */
  async affordable(key: string, wanted: number): Promise<number> {
    const { last } = this;
    const gauges = await this.run.gauges(key);
    const paidFor = SPENT.map((name) => {
      const { used, limit } = gauges[name];
      const each = last ? (used - last.gauges[name].used) / last.taken : 0;
      return limit === null || each <= 0 ? wanted : Math.floor((limit - used) / each);
    });
    const taken = Math.max(1, Math.min(wanted, ...paidFor));
    if (taken < wanted)
      this.run.tell(key, "info", `What is left of the limits pays for ${taken} of ${wanted} builders.`);
    this.last = { gauges, taken };
    return taken;
  }
}
