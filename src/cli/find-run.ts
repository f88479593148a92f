import type { Entry } from "../engine/events.ts";
import { readJournal } from "../engine/journal.ts";
import { Records } from "../engine/records.ts";
import { type RunState, stateOf } from "../engine/state.ts";
import { locateProject } from "../workspace/project.ts";
import { rethrowKeptFailure } from "./background.ts";

/** The run that a command names, in the project that it was typed in. */
export async function findRun(id: string | undefined, isEligible?: (records: Records) => boolean): Promise<Records> {
  const project = await locateProject(process.cwd());
  if (id !== undefined) rethrowKeptFailure(project, id);
  return Records.find(project, id, isEligible);
}

export function readRun(records: Records): { state: RunState; entries: Entry[] } {
  const { entries } = readJournal(records.journal);
  return { state: stateOf(entries, records.run), entries };
}

/** So that last night's `reflect` does not stand in for the work that the person means. */
export function hasBranch(records: Records): boolean {
  const [first] = readJournal(records.journal).entries;
  return first?.type === "run-started" && first.origin !== null;
}
