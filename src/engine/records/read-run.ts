import type { Entry } from "../events.ts";
import { damageOf } from "./damage.ts";
import { readJournal } from "./read-journal.ts";
import type { Records } from "./records.ts";
import { type RunState, stateOf } from "./state.ts";

/** Without the run's lock, so it changes nothing. */
export function readRun(records: Records): { state: RunState; entries: Entry[] } {
  const { entries, breach } = readJournal(records.journal);
  return { state: stateOf(entries, records.run, damageOf(records, breach)), entries };
}
