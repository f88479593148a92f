import { PawlError } from "../system/errors.ts";
import { type Application, applyChanges } from "../workspace/apply.ts";
import { Workspace } from "../workspace/workspace.ts";
import { Journal } from "./journal.ts";
import { Lock } from "./lock.ts";
import type { Records } from "./records.ts";
import { type Branch, hasUnappliedWork, stateOf } from "./state.ts";

/** Brings what a run has made since it was last applied into the person's files. */
export function applyRun(records: Records): Promise<Application> {
  return whileHolding(records, async ({ origin, checkpoint, applied }, workspace, journal) => {
    const from = applied === undefined || applied === checkpoint ? origin.base.commit : applied;
    const application = await applyChanges(workspace, from, checkpoint);
    if (application.conflicts.length === 0) {
      const workMs = journal.entries.at(-1)?.workMs ?? 0;
      journal.append({ type: "run-applied", commit: checkpoint, at: new Date().toISOString(), workMs }, { sync: true });
    }
    return application;
  });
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

async function whileHolding<Result>(
  records: Records,
  use: (branch: Branch, workspace: Workspace, journal: Journal) => Promise<Result>,
): Promise<Result> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal);
    const { branch, charter } = stateOf(journal.entries, records.run);
    if (!branch)
      throw new PawlError("usage", `Run ${records.run}, of ${charter.loop}, has no worktree and no changes.`);
    return await use(
      branch,
      await Workspace.open(records.project, branch.origin, records.run, charter.config),
      journal,
    );
  } finally {
    lock.release();
  }
}
