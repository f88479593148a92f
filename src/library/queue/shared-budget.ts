import { DEFAULT_LIMITS, withLimits } from "../../engine/budget.ts";
import type { Limits } from "../../engine/events.ts";
import { NOTHING_SPENT, type RunState, type Spending } from "../../engine/records/state.ts";
import { count } from "../../system/text.ts";

type Spender = Pick<RunState, "usage" | "unpricedTokens">;

const NEW_RUN: Spender = { usage: NOTHING_SPENT, unpricedTokens: 0 };

/** The limits on money and tokens, which all the runs of one command share. */
export class SharedBudget {
  private readonly limits: Limits;
  private readonly spent = { cost: 0, tokens: 0, unpriced: 0 };

  constructor(asked: Partial<Limits>) {
    this.limits = withLimits(DEFAULT_LIMITS, asked);
  }

  /** Says which limit has been reached, if one has. */
  get exhaustion(): string | undefined {
    const { reached } = this;
    return reached && `The limit of ${reached} was reached.`;
  }

  private get reached(): string | undefined {
    const left = this.allowanceFor();
    const { maxCost, maxTokens, maxUnpricedTokens } = this.limits;
    if ((left.maxCost ?? 1) <= 0) return `$${maxCost}`;
    if (maxTokens && (left.maxTokens ?? 1) <= 0) return count(maxTokens, "token");
    if (maxUnpricedTokens && (left.maxUnpricedTokens ?? 1) <= 0)
      return `${count(maxUnpricedTokens, "token")} of unknown cost`;
    return undefined;
  }

  /** The limits under which a run, with what it has spent before, can spend just what is left. */
  allowanceFor(run = NEW_RUN): Partial<Limits> {
    const { maxCost, maxTokens, maxUnpricedTokens, sparesSubscriptions } = this.limits;
    const own = this.counted(run);
    return {
      // A run prints its limit.
      maxCost: maxCost && Number((maxCost - this.spent.cost + own.cost).toFixed(6)),
      maxTokens: maxTokens && maxTokens - this.spent.tokens + own.tokens,
      maxUnpricedTokens: maxUnpricedTokens && Math.floor(maxUnpricedTokens - this.spent.unpriced + own.unpriced),
      sparesSubscriptions,
    };
  }

  /** An earlier run also gets the rounds and the time that a new one would. */
  allowanceToGoOn(run: RunState): Partial<Limits> {
    const { maxRounds, maxTime } = this.limits;
    return {
      ...this.limits,
      ...this.allowanceFor(run),
      maxRounds: run.rounds + maxRounds,
      maxTime: run.workMs + maxTime,
    };
  }

  /** Takes what a run has spent since it was as `before`, and returns that. */
  charge(after: Spender, before = NEW_RUN): Spending {
    const [now, then] = [this.counted(after), this.counted(before)];
    for (const kind of ["cost", "tokens", "unpriced"] as const) this.spent[kind] += now[kind] - then[kind];
    return difference(after.usage, before.usage);
  }

  private counted({ usage, unpricedTokens }: Spender): SharedBudget["spent"] {
    const spared = (this.limits.sparesSubscriptions && usage.subscriptionCostUsd) || 0;
    return {
      cost: usage.knownCostUsd - spared,
      tokens: usage.inputTokens + usage.outputTokens,
      unpriced: unpricedTokens,
    };
  }
}

function difference(one: Spending, other: Spending): Spending {
  const of = (key: Exclude<keyof Spending, "estimated" | "onSubscription">): number =>
    (one[key] ?? 0) - (other[key] ?? 0);
  return {
    inputTokens: of("inputTokens"),
    cachedTokens: of("cachedTokens"),
    outputTokens: of("outputTokens"),
    costUsd: one.costUsd === null || other.costUsd === null ? null : of("costUsd"),
    knownCostUsd: of("knownCostUsd"),
    ...((one.estimated || other.estimated) && { estimated: true }),
    ...(of("subscriptionCostUsd") > 0 && { subscriptionCostUsd: of("subscriptionCostUsd") }),
  };
}
