import type { TrialRecord } from "../../engine/events.ts";
import type { TrialRow } from "../views.ts";
import type { OpenRun } from "./cache.ts";

/** In the order in which they were started. Their marks come with their calls. */
export function trialsOf({ timeline }: OpenRun): TrialRow[] {
  return timeline.trials
    .map(({ record, call }) => ({ ...trialRowOf(record), call }))
    .sort((one, other) => (one.call ?? 0) - (other.call ?? 0));
}

export function trialRowOf({ eval: { id, name }, arm, score, fault, marks }: TrialRecord): TrialRow {
  const passed = marks.filter((mark) => mark.passed).length;
  const note = fault ?? (marks.length > 1 ? `${passed} of ${marks.length} marks` : "");
  return { eval: { id, name }, arm, result: resultOfTrial(score), note };
}

export function resultOfTrial(score: number | null): TrialRow["result"] {
  if (score === null) return "broken";
  return score === 1 ? "passed" : score === 0 ? "failed" : "partly";
}
