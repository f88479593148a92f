import { PawlError } from "../../system/errors.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { Journal } from "../records/journal.ts";
import { Lock } from "../records/lock.ts";
import type { Records } from "../records/records.ts";
import { type Branch, type RunState, stateOf } from "../records/state.ts";

/** Runs `use` with the run's lock, as no driver may be at work meanwhile. */
export async function whileHolding<Result>(
  records: Records,
  use: (branch: Branch, workspace: Workspace, journal: Journal) => Promise<Result>,
): Promise<Result> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal, records.backup);
    const state = stateOf(journal.entries, records.run);
    const branch = branchOf(state);
    const workspace = await Workspace.open(records.project, branch.origin, records.run, state.manifest.config);
    return await use(branch, workspace, journal);
  } finally {
    lock.release();
  }
}

export function branchOf({ branch, manifest }: RunState): Branch {
  if (branch) return branch;
  throw new PawlError("usage", `Run ${manifest.run}, of ${manifest.loop}, has no worktree and no changes.`);
}
