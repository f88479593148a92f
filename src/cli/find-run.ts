import type { Entry } from "../engine/events.ts";
import { driverOf } from "../engine/records/lock.ts";
import { readManifest } from "../engine/records/read-journal.ts";
import { readRun } from "../engine/records/read-run.ts";
import { Records } from "../engine/records/records.ts";
import type { RunState } from "../engine/records/state.ts";
import { asOfNow } from "../engine/views/live-state.ts";
import { PawlError } from "../system/errors.ts";
import { locateProject } from "../workspace/project.ts";
import { rethrowKeptFailure } from "./background.ts";

/** The run that a command names, in the project that it was typed in. */
export async function findRun(id: string | undefined, isEligible?: (records: Records) => boolean): Promise<Records> {
  const project = await locateProject(process.cwd());
  if (id !== undefined) rethrowKeptFailure(project, id);
  try {
    return Records.find(project, id, isEligible);
  } catch (error) {
    const queue = id && (await import("../library/queue/queue-records.ts")).findQueue(project, id);
    if (!queue) throw error;
    const hint = `\`pawl show ${queue.run}\` says how its issues stand, and the command that began it goes on with it.`;
    throw new PawlError("usage", `${queue.run} is a queue of issues, and no run.`, hint);
  }
}

/** A run as another process sees it. */
export interface ObservedRun {
  state: RunState;
  entries: Entry[];
  isDriven: boolean;
}

export function lookAt(records: Records): ObservedRun {
  // In the other order, a run that ends between the two would look interrupted.
  const isDriven = driverOf(records) !== undefined;
  const { state, entries } = readRun(records);
  const lastEntryAt = Date.parse(entries.at(-1)?.at ?? state.startedAt);
  return { state: asOfNow(state, isDriven, lastEntryAt), entries, isDriven };
}

/** So that last night's `reflect` does not stand in for the work that the person means, nor an older run for a damaged one. */
export function hasBranch(records: Records): boolean {
  return readManifest(records.journal)?.origin !== null;
}
