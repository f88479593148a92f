import { formatDuration } from "../../system/duration.ts";
import { count } from "../../system/text.ts";
import type { RunState, Spending } from "../records/state.ts";

export function describeCost({ costUsd, knownCostUsd, estimated }: Spending): string {
  const dollars = `${estimated ? "about " : ""}$${knownCostUsd.toFixed(knownCostUsd > 0 && knownCostUsd < 0.1 ? 4 : 2)}`;
  if (costUsd !== null) return dollars;
  return knownCostUsd > 0 ? `at least ${dollars}` : "cost unknown";
}

/** `2 rounds · 3 calls · 1m 5s · 12,000 tokens · $0.12` */
export function describeEffort({ rounds, calls, workMs, usage }: RunState): string {
  const tokens = usage.inputTokens + usage.outputTokens;
  const parts = [
    rounds > 0 && count(rounds, "round"),
    count(calls, "call"),
    formatDuration(workMs),
    tokens > 0 && count(tokens, "token"),
    describeCost(usage),
  ];
  return parts.filter(Boolean).join(" · ");
}
