import { type Application, applyChanges } from "../../workspace/apply.ts";
import { personsBase } from "../../workspace/chain.ts";
import { resolveIn } from "../../workspace/git.ts";
import type { Range } from "../../workspace/history.ts";
import { uncommittedFiles } from "../../workspace/rebase.ts";
import { withPersonsFiles } from "../../workspace/staging.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Records } from "../records/records.ts";
import type { Branch } from "../records/state.ts";
import { lastHeldBy, tellEarlierRuns } from "./earlier-runs.ts";
import { type HeldRun, whileHolding } from "./locked-run.ts";
import type { Receipt } from "./receipts.ts";

export interface ApplyResult extends Application {
  /** Those of the changed files that held uncommitted work of the person's. */
  overwritten: string[];
  /** The folder that holds the changed files as they were. */
  copies?: string;
}

/** Brings what a run has made since it was last applied into the person's files. */
export function applyRun(records: Records): Promise<ApplyResult> {
  return whileHolding(records, async (held) => writeFiles(held, [await rangeForFiles(held)]));
}

/** Writes the ranges' changes in a way that can be undone. `commit` is concluded with them, or not at all. */
export async function writeFiles(
  held: HeldRun,
  ranges: Range[],
  commit?: Receipt["commits"] & { conclude(): Promise<void> },
): Promise<ApplyResult> {
  const { branch, workspace, receipts, record } = held;
  const isOwnWork = await ownWorkOf(workspace);
  let copies: string | undefined;
  const application = await applyChanges(workspace, ranges, async (changed, write) => {
    if (changed.length === 0 && !commit) return;
    const { applied, branched } = branch;
    const commits = commit && { parent: commit.parent, tip: commit.tip };
    const receipt = { applied, branched, changed, overwritten: changed.filter(isOwnWork), commits };
    copies = (await receipts.issue(receipt, (undo) => undo.record(changed, write, commit?.conclude))).before;
  });
  if (application.conflicts.length === 0) {
    record({ type: "run-applied", commit: branch.checkpoint });
    await tellEarlierRuns(held, { ...branch, applied: branch.checkpoint });
  }
  return { ...application, overwritten: application.changed.filter(isOwnWork), copies };
}

/** A run that has been applied whole is applied whole again: the person may have undone it since. */
export function unappliedRange({ checkpoint, applied }: Branch, start: string): Range {
  return { from: applied === undefined || applied === checkpoint ? start : applied, to: checkpoint };
}

/** What the person's files lack of a run, and of the earlier runs that it began with. */
export async function rangeForFiles(held: HeldRun): Promise<Range> {
  const { history, source, origin } = held.workspace;
  if (!origin.chain) return unappliedRange(held.branch, origin.base.commit);
  const tree = await withPersonsFiles(history, source, async (staged) => staged);
  const start = await lastHeldBy(
    held,
    tree,
    async ({ state: { branch }, commit }) => branch?.applied !== undefined && history.holds(branch.applied, commit),
  );
  return unappliedRange(held.branch, start);
}

/** Only work that the run started from can be lost to it: what has been edited since is merged, or is a conflict. */
async function ownWorkOf({ history, origin, source }: Workspace): Promise<(path: string) => boolean> {
  const head = await resolveIn(source, "HEAD");
  const files = head
    ? new Set(await uncommittedFiles(history, origin, head))
    : await history.files(personsBase(origin).commit);
  return (path) => files.has(path);
}
