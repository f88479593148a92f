import { PawlError } from "../../system/errors.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { Entry, JournalEvent } from "../events.ts";
import { damageError } from "../records/damage.ts";
import { Journal } from "../records/journal.ts";
import { Lock } from "../records/lock.ts";
import type { Records } from "../records/records.ts";
import { type Branch, type RunState, stateOf } from "../records/state.ts";
import { Receipts } from "./receipts.ts";

/** A run that nobody drives, as it stood when its lock was taken. */
export interface HeldRun {
  records: Records;
  state: RunState;
  entries: readonly Entry[];
  branch: Branch;
  workspace: Workspace;
  receipts: Receipts;
  record(event: JournalEvent): void;
}

/**
 * Runs `use` with the run's lock, as no driver may be at work meanwhile. One that has finished gives its `own`. Only
 * `force` makes do with part of a journal.
 */
export async function whileHolding<Result>(
  records: Records,
  use: (held: HeldRun) => Promise<Result>,
  { force = false, own }: { force?: boolean; own?: Lock } = {},
): Promise<Result> {
  const lock = own ?? (await Lock.take(records));
  try {
    const journal = new Journal(records.journal, records.backup, (damage) => {
      if (!force) throw damageError(records.run, damage);
    });
    const { entries } = journal;
    const state = stateOf(entries, records.run);
    const branch = branchOf(state);
    const workspace = await Workspace.open(records.project, branch.origin, records.run, state.manifest.config);
    const record = (event: JournalEvent): void =>
      journal.append({ ...event, at: new Date().toISOString(), workMs: state.workMs }, { sync: true });
    return await use({ records, state, entries, branch, workspace, receipts: new Receipts(records), record });
  } finally {
    if (!own) lock.release();
  }
}

export function branchOf({ branch, manifest, damage }: RunState): Branch {
  if (damage) throw damageError(manifest.run, damage);
  if (branch) return branch;
  throw new PawlError("usage", `Run ${manifest.run}, of ${manifest.loop}, has no worktree and no changes.`);
}
