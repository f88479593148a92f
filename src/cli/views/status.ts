import { describeStanding } from "../../checks/describe.ts";
import type { Activity } from "../../engine/events.ts";
import { addUsage, type RunState, type Spending } from "../../engine/records/state.ts";
import { describeCost } from "../../engine/views/effort.ts";
import { formatDuration } from "../../system/duration.ts";
import { count, oneLine } from "../../system/text.ts";

/** The live status: where the run stands, then what each step is doing. `since` is when the state was last advanced. */
export function statusLines(state: RunState, activities: readonly Activity[], now: number, since: number): string[] {
  const { rounds, limits, standing, waiting } = state;
  // A CLI states a call's cost only at its end, which until then is no reason to call the total unknown.
  const usage = activities
    .flatMap(({ usage }) => usage ?? [])
    .reduce<Spending>((total, live) => addUsage(total, { ...live, costUsd: live.costUsd ?? 0 }), state.usage);
  const isUnpriced = state.calls === 0 && state.manifest.unpriced.length > 0;
  const parts = [
    rounds > 0 && `round ${rounds}/${limits.maxRounds}`,
    standing && standing.checks.total > 0 && describeStanding(standing),
    formatDuration(state.workMs + (waiting ? 0 : now - since)),
    count(usage.inputTokens + usage.outputTokens, "token"),
    !isUnpriced && describeCost(usage),
  ];
  const wait = waiting ? [`waiting ${formatDuration(Math.max(0, waiting.until - now))} more: ${waiting.reason}`] : [];
  return [
    parts.filter(Boolean).join(" · "),
    ...[...wait, ...activities.map(({ text = "" }) => text)].map((text) => oneLine(text)),
  ];
}
