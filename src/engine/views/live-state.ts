import { personsBase } from "../../workspace/chain.ts";
import type { BranchFinder } from "../../workspace/inspection.ts";
import { hasUnappliedWork, type RunState } from "../records/state.ts";
import { statusOf } from "./result.ts";

/** A run as another process sees it now, with what its journal cannot hold until the step at hand has ended. */
export function asOfNow(state: RunState, isDriven: boolean, lastEntryAt: number): RunState {
  const isWorking = isDriven && !state.ending && !isWaiting(state);
  return {
    ...state,
    workMs: state.workMs + (isWorking ? Math.max(0, Date.now() - lastEntryAt) : 0),
    // A call that is still open, or was killed, has spent something. So may those that a damaged journal has lost.
    usage: state.openCalls.size > 0 || state.damage ? { ...state.usage, costUsd: null } : state.usage,
  };
}

export function changesOf({ branch }: RunState): "none" | "unapplied" | "applied" | "on a branch" {
  if (!branch || branch.checkpoint === personsBase(branch.origin).commit) return "none";
  if (hasUnappliedWork(branch)) return "unapplied";
  return branch.applied === branch.checkpoint ? "applied" : "on a branch";
}

/** The same, with what the journal does not know: that the branch has been deleted with its work. */
export async function shownChangesOf(
  state: RunState,
  findsBranch: BranchFinder,
): Promise<ReturnType<typeof changesOf> | "discarded"> {
  const changes = changesOf(state);
  return changes === "unapplied" && state.branch && !(await findsBranch(state.branch.origin)) ? "discarded" : changes;
}

/** For a list of runs, which tells those that wait from those that work. */
export function shownStatusOf(state: RunState, isDriven: boolean): ReturnType<typeof statusOf> | "waiting" {
  return isDriven && !state.ending && (isWaiting(state) || state.isHeldUp) ? "waiting" : statusOf(state, isDriven);
}

/** While one call waits for its agent, others may be at work. */
function isWaiting({ waiting, openCalls }: RunState): boolean {
  return waiting !== undefined && openCalls.size === 0;
}
