import type { Entry } from "../../engine/events.ts";
import { driverOf } from "../../engine/lock.ts";
import type { Records } from "../../engine/records.ts";
import type { RunState } from "../../engine/state.ts";
import { readRun } from "../find-run.ts";

export interface Sight {
  state: RunState;
  entries: Entry[];
  isDriven: boolean;
}

/** A run as another process sees it now, with what its journal cannot hold until the step at hand has ended. */
export function lookAt(records: Records): Sight {
  // In the other order, a run that ends between the two would look interrupted.
  const isDriven = driverOf(records) !== undefined;
  const { state, entries } = readRun(records);
  // A call that is still open, or was killed, has spent something.
  if (state.openCalls.size > 0) state.usage.costUsd = null;
  if (isDriven && !state.ending && !state.waiting) {
    state.workMs += Math.max(0, Date.now() - Date.parse(entries.at(-1)?.at ?? state.startedAt));
  }
  return { state, entries, isDriven };
}
