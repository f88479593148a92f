import { type Application, applyChanges } from "../workspace/apply.ts";
import { Workspace } from "../workspace/workspace.ts";
import { Journal } from "./journal.ts";
import { Lock } from "./lock.ts";
import type { Records } from "./records.ts";
import { hasUnappliedWork, type RunState, stateOf } from "./state.ts";

/** Brings what a run has made since it was last applied into the person's files. */
export function applyRun(records: Records): Promise<Application> {
  return whileHolding(records, async (state, workspace, journal) => {
    const { checkpoint, applied, charter, workMs } = state;
    const from = applied === undefined || applied === checkpoint ? charter.origin.base.commit : applied;
    const application = await applyChanges(workspace, from, checkpoint);
    if (application.conflicts.length === 0) {
      journal.append({ type: "run-applied", commit: checkpoint, at: new Date().toISOString(), workMs }, { sync: true });
    }
    return application;
  });
}

/** Removes a run's worktrees, and its refs unless they hold the only copy of something. Returns the refs that stay. */
export function cleanRun(records: Records, { force }: { force: boolean }): Promise<string[]> {
  return whileHolding(records, async (state, workspace) => {
    const { history } = workspace;
    const { branch, base } = state.charter.origin;
    const tip = await history.resolve(`refs/heads/${branch}`);
    const tree = tip && !force ? await workspace.leftovers() : undefined;
    if (tip && tree && tree !== (await history.resolve(`${tip}^{tree}`))) {
      const { commit } = await history.commit(tree, tip, "pawl: uncommitted files found in the worktree");
      await history.setRef(workspace.ref("leftovers"), commit);
    }
    const hasLeftovers = (await history.resolve(workspace.ref("leftovers"))) !== undefined;
    const hasOwnCommits = tip !== undefined && tip !== state.checkpoint && tip !== base.commit;
    const holdsWork = tip !== undefined && (hasUnappliedWork(state) || hasOwnCommits);
    const kept = force ? [] : [...(holdsWork ? [branch] : []), ...(hasLeftovers ? [workspace.ref("leftovers")] : [])];

    await workspace.removeWorktrees();
    if (await workspace.isBranchCheckedOut()) return [branch];
    if (kept.length === 0) await workspace.removeRefs();
    return kept;
  });
}

async function whileHolding<Result>(
  records: Records,
  use: (state: RunState, workspace: Workspace, journal: Journal) => Promise<Result>,
): Promise<Result> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal);
    const state = stateOf(journal.entries, records.run);
    const { origin, config } = state.charter;
    return await use(state, await Workspace.open(records.project, origin, records.run, config), journal);
  } finally {
    lock.release();
  }
}
