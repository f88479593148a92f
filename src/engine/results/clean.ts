import type { Records } from "../records/records.ts";
import { hasUnappliedWork } from "../records/state.ts";
import { whileHolding } from "./locked-run.ts";

/** Removes a run's worktrees, and its refs unless they hold the only copy of something. Returns the refs that stay. */
export function cleanRun(records: Records, { force }: { force: boolean }): Promise<string[]> {
  return whileHolding(records, async (branch, workspace) => {
    if (!force) await workspace.saveLeftovers(branch.checkpoint);
    await workspace.removeWorktrees();
    const name = branch.origin.branch;
    const holdsWork = !force && hasUnappliedWork(branch) && (await workspace.history.resolve(`refs/heads/${name}`));
    const keepsBranch = holdsWork || (await workspace.isBranchCheckedOut());
    const kept = [...(keepsBranch ? [name] : []), ...(force ? [] : await workspace.leftovers())];
    if (kept.length > 0) return kept;
    await workspace.removeRefs();
    records.backup.remove();
    return kept;
  });
}
