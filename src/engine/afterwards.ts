import { PawlError } from "../system/errors.ts";
import { type Application, applyChanges } from "../workspace/apply.ts";
import type { Range } from "../workspace/history.ts";
import { Workspace } from "../workspace/workspace.ts";
import { Journal } from "./journal.ts";
import { Lock } from "./lock.ts";
import type { Records } from "./records.ts";
import { type Branch, hasUnappliedWork, type RunState, stateOf } from "./state.ts";

/** Brings what a run has made since it was last applied into the person's files. */
export function applyRun(records: Records): Promise<Application> {
  return whileHolding(records, async (branch, workspace, journal) => {
    const application = await applyChanges(workspace, unappliedRange(branch));
    if (application.conflicts.length === 0) recordApplied(journal, branch);
    return application;
  });
}

/** A run that has been applied whole is applied whole again: the person may have undone it since. */
export function unappliedRange({ origin, checkpoint, applied }: Branch): Range {
  return { from: applied === undefined || applied === checkpoint ? origin.base.commit : applied, to: checkpoint };
}

export function recordApplied(journal: Journal, { checkpoint }: Branch): void {
  const workMs = journal.entries.at(-1)?.workMs ?? 0;
  journal.append({ type: "run-applied", commit: checkpoint, at: new Date().toISOString(), workMs }, { sync: true });
}

/** Removes a run's worktrees, and its refs unless they hold the only copy of something. Returns the refs that stay. */
export function cleanRun(records: Records, { force }: { force: boolean }): Promise<string[]> {
  return whileHolding(records, async (branch, workspace) => {
    if (!force) await workspace.saveLeftovers(branch.checkpoint);
    await workspace.removeWorktrees();
    const name = branch.origin.branch;
    const holdsWork = !force && hasUnappliedWork(branch) && (await workspace.history.resolve(`refs/heads/${name}`));
    const keepsBranch = holdsWork || (await workspace.isBranchCheckedOut());
    const kept = [...(keepsBranch ? [name] : []), ...(force ? [] : await workspace.leftovers())];
    if (kept.length === 0) await workspace.removeRefs();
    return kept;
  });
}

export async function whileHolding<Result>(
  records: Records,
  use: (branch: Branch, workspace: Workspace, journal: Journal) => Promise<Result>,
): Promise<Result> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal);
    const state = stateOf(journal.entries, records.run);
    const branch = branchOf(state);
    const workspace = await Workspace.open(records.project, branch.origin, records.run, state.charter.config);
    return await use(branch, workspace, journal);
  } finally {
    lock.release();
  }
}

export function branchOf({ branch, charter }: RunState): Branch {
  if (branch) return branch;
  throw new PawlError("usage", `Run ${charter.run}, of ${charter.loop}, has no worktree and no changes.`);
}
