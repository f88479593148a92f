import { formatDuration, HOUR, LONGEST_TIMER_MS, MINUTE } from "../system/duration.ts";
import { count } from "../system/text.ts";
import type { Limits } from "./events.ts";
import { Halt } from "./halt.ts";
import type { RunState } from "./records/state.ts";

export const DEFAULT_LIMITS: Limits = {
  maxRounds: 10,
  maxCost: 10,
  sparesSubscriptions: true,
  maxTokens: null,
  // $10, at $5 for a million.
  maxUnpricedTokens: 2_000_000,
  maxTime: 2 * HOUR,
  timeout: 20 * MINUTE,
  concurrency: 4,
};

/** A limit that was asked for means what it says, and takes the place of a default's way of counting. */
export function withLimits(limits: Limits, asked: Partial<Limits>): Limits {
  return {
    ...limits,
    ...asked,
    ...(asked.maxCost !== undefined && { sparesSubscriptions: false }),
    ...(asked.maxTokens !== undefined && { maxUnpricedTokens: undefined }),
  };
}

/** How much of each limited thing a run has used, as its limit counts it. */
export type Gauges = Record<
  "rounds" | "costUsd" | "tokens" | "unpricedTokens" | "workMs",
  { used: number; limit: number | null }
>;

/** What the two limits on tokens leave, where they are set. */
export type TokensLeft = Record<"all" | "unpriced", number | undefined>;

/** Holds a run to its limits. Its clock runs only while some step does. */
export class Budget {
  private readonly timeIsUp = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private workedMs: number;
  private busySince = 0;
  private busySteps = 0;

  constructor(private readonly state: RunState) {
    this.workedMs = state.workMs;
  }

  /** Aborts when the time for work has run out. */
  get signal(): AbortSignal {
    return this.timeIsUp.signal;
  }

  get workMs(): number {
    return Math.round(this.workedMs + (this.busySteps > 0 ? performance.now() - this.busySince : 0));
  }

  get remainingCostUsd(): number | undefined {
    const { limits, usage } = this.state;
    const spared = (limits.sparesSubscriptions && usage.subscriptionCostUsd) || 0;
    return limits.maxCost === null ? undefined : limits.maxCost - (usage.knownCostUsd - spared);
  }

  get remainingTokens(): TokensLeft {
    const { tokens, unpricedTokens } = this.gauges;
    const left = ({ used, limit }: Gauges["tokens"]): number | undefined => (limit ? limit - used : undefined);
    return { all: left(tokens), unpriced: left(unpricedTokens) };
  }

  get gauges(): Gauges {
    const { limits, rounds, usage, unpricedTokens } = this.state;
    const { remainingCostUsd: left } = this;
    return {
      rounds: { used: rounds, limit: limits.maxRounds },
      costUsd: { used: left === undefined ? usage.knownCostUsd : (limits.maxCost ?? 0) - left, limit: limits.maxCost },
      tokens: { used: usage.inputTokens + usage.outputTokens, limit: limits.maxTokens },
      unpricedTokens: { used: unpricedTokens, limit: limits.maxUnpricedTokens ?? null },
      workMs: { used: this.workMs, limit: limits.maxTime },
    };
  }

  async spendTimeOn<Result>(work: () => Promise<Result>): Promise<Result> {
    const leftMs = this.state.limits.maxTime - this.workMs;
    if (leftMs <= 0) throw this.outOfTime();
    if (this.busySteps++ === 0) {
      this.busySince = performance.now();
      this.timer = setTimeout(() => this.timeIsUp.abort(this.outOfTime()), Math.min(leftMs, LONGEST_TIMER_MS));
    }
    try {
      return await work();
    } finally {
      if (--this.busySteps === 0) {
        this.workedMs += performance.now() - this.busySince;
        clearTimeout(this.timer);
      }
    }
  }

  /** Aborts when no more than `spareMs` of the time is left, unless `over` has aborted by then. */
  nearingEnd(spareMs: () => number, over: AbortSignal): AbortSignal {
    const near = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    // The clock stands still during a wait, so the timer may come too early.
    const look = (): void => {
      const leftMs = this.state.limits.maxTime - this.workMs - spareMs();
      if (leftMs <= 0) near.abort(new Error("The run's time is nearly up."));
      else timer = setTimeout(look, Math.min(Math.max(leftMs, 100), LONGEST_TIMER_MS));
    };
    look();
    over.addEventListener("abort", () => clearTimeout(timer), { once: true });
    return near.signal;
  }

  admitRound(round: number): void {
    const { maxRounds } = this.state.limits;
    if (round > maxRounds) throw exhausted(count(maxRounds, "round"), "--max-rounds", `${(round - 1) * 2}`);
    this.admitCall();
  }

  admitCall(): void {
    const { limits, usage } = this.state;
    const tokens = usage.inputTokens + usage.outputTokens;
    if (limits.maxTokens !== null && tokens >= limits.maxTokens) {
      throw exhausted(count(limits.maxTokens, "token"), "--max-tokens", `${tokens * 2}`);
    }
    if (limits.maxUnpricedTokens && this.state.unpricedTokens >= limits.maxUnpricedTokens) {
      throw exhausted(`${count(limits.maxUnpricedTokens, "token")} of unknown cost`, "--max-tokens", `${tokens * 2}`);
    }
    if ((this.remainingCostUsd ?? 1) <= 0) throw this.outOfMoney();
    if (this.workMs >= limits.maxTime) throw this.outOfTime();
  }

  outOfMoney(): Halt {
    const { limits, usage } = this.state;
    const higher = 2 * Math.max(limits.maxCost ?? 0, usage.knownCostUsd);
    return exhausted(`$${limits.maxCost}`, "--max-cost", `${Number(higher.toPrecision(2))}`);
  }

  private outOfTime(): Halt {
    const { maxTime } = this.state.limits;
    const higher = formatDuration(Math.max(2 * maxTime, MINUTE)).replaceAll(" ", "");
    return exhausted(`${formatDuration(maxTime)} of work`, "--max-time", higher);
  }
}

function exhausted(limit: string, flag: string, higher: string): Halt {
  return new Halt({ status: "exhausted", reason: `The limit of ${limit} was reached.`, resumeWith: [flag, higher] });
}
