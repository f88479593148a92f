import { salvageOpenCalls } from "../calls/unfinished.ts";
import type { Entry } from "../events.ts";
import type { Records } from "../records/records.ts";
import { hasUnappliedWork } from "../records/state.ts";
import { whileHolding } from "./locked-run.ts";

/** What stays of a run. */
export interface CleanResult {
  /** Its branch by name, and other refs in full. */
  kept: string[];
  removedRefs: number;
  /** The folders that hold uncommitted files of the person's as they were before an apply. */
  copies: string[];
}

/** Removes a run's worktrees, and its refs unless they hold the only copy of something. */
export function cleanRun(records: Records, { force }: { force: boolean }): Promise<CleanResult> {
  return whileHolding(
    records,
    async ({ state, entries, branch, workspace, receipts, record }) => {
      if (!force) {
        for (const event of await salvageOpenCalls(workspace, state)) record(event);
        await workspace.saveLeftovers(branch.checkpoint);
      }
      await workspace.removeWorktrees();
      const name = branch.origin.branch;
      const holdsWork = !force && hasUnappliedWork(branch) && (await workspace.history.resolve(`refs/heads/${name}`));
      const keepsBranch = Boolean(holdsWork) || (await workspace.isBranchCheckedOut());
      const landed = state.ending?.status === "done" ? draftRefs(entries) : new Set();
      const others = force ? [] : (await workspace.refsBeyond(branch.checkpoint)).filter((ref) => !landed.has(ref));
      const removedRefs = await workspace.removeRefs([...(keepsBranch ? [`refs/heads/${name}`] : []), ...others]);

      const kept = [...(keepsBranch ? [name] : []), ...others];
      const copies = receipts.all().flatMap(({ receipt, undo }) => (receipt.overwritten.length > 0 ? undo.before : []));
      // Without the records, no command would lead to what stays.
      if (kept.length + copies.length === 0) records.backup.remove();
      return { kept, removedRefs, copies };
    },
    { force },
  );
}

/** The refs that drafts have moved as they went. A run that is done has landed them, or set them aside under others. */
function draftRefs(entries: readonly Entry[]): Set<unknown> {
  const refs = new Set(
    entries.flatMap((entry) => (entry.type === "step-finished" && entry.key.endsWith("/keep") ? [entry.output] : [])),
  );
  // A builder that lost has its draft's ref.
  for (const { ref } of entries.flatMap((entry) => (entry.type === "builders" ? entry.builders : []))) refs.delete(ref);
  return refs;
}
