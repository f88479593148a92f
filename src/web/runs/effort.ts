import type { Usage } from "../../agents/agent.ts";
import type { Spending } from "../../engine/records/state.ts";
import { describeCost } from "../../engine/views/effort.ts";
import { formatDuration } from "../../system/duration.ts";

/** For a place whose heading already says "Cost". */
export function costOf(usage: Spending): string {
  return describeCost(usage).replace("cost ", "");
}

export function tokensOf({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

/** Calls and rounds can be too short for whole seconds. */
export function timeOf(ms: number): string {
  if (ms < 50) return "<0.1s";
  return ms < 950 ? `${(ms / 1000).toFixed(1)}s` : formatDuration(ms);
}
