import type { Entry } from "../../engine/events.ts";
import { driverOf } from "../../engine/lock.ts";
import { asOfNow } from "../../engine/onlooking.ts";
import type { Records } from "../../engine/records.ts";
import type { RunState } from "../../engine/state.ts";
import { readRun } from "../find-run.ts";

export interface Sight {
  state: RunState;
  entries: Entry[];
  isDriven: boolean;
}

export function lookAt(records: Records): Sight {
  // In the other order, a run that ends between the two would look interrupted.
  const isDriven = driverOf(records) !== undefined;
  const { state, entries } = readRun(records);
  const lastEntryAt = Date.parse(entries.at(-1)?.at ?? state.startedAt);
  return { state: asOfNow(state, isDriven, lastEntryAt), entries, isDriven };
}
