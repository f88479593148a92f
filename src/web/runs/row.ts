import { describeCost } from "../../engine/narration.ts";
import { Records } from "../../engine/records.ts";
import { statusOf } from "../../engine/result.ts";
import { hasUnappliedWork, type RunState, type Spending } from "../../engine/state.ts";
import { formatDuration } from "../../system/duration.ts";
import { messageOf } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import type { RunRow } from "../views.ts";
import type { Glance, Shelf } from "./shelf.ts";

/** Newest first. One journal that cannot be read does not hide the others. */
export function rowsOf(shelf: Shelf): RunRow[] {
  return Records.all(shelf.project)
    .toReversed()
    .map((records) => {
      try {
        return rowOf(shelf.glance(records));
      } catch (error) {
        return unreadableRow(records.run, messageOf(error));
      }
    });
}

export function rowOf(run: Glance): RunRow {
  const { records, state, isDriven } = run;
  const { charter, usage, openCalls } = state;
  return {
    id: records.run,
    loop: charter.loop,
    objective: oneLine(charter.objective),
    status: isDriven && state.waiting ? "waiting" : statusOf(state, isDriven),
    startedAt: state.startedAt,
    rounds: state.rounds,
    time: formatDuration(workMsOf(run)),
    // A call that is still open, or was killed, has spent something.
    cost: costOf(openCalls.size > 0 ? { ...usage, costUsd: null } : usage),
    changes: changesOf(state),
  };
}

function unreadableRow(id: string, problem: string): RunRow {
  const nothing = { loop: "", startedAt: null, rounds: 0, time: "", cost: "" };
  return { ...nothing, id, objective: oneLine(problem, 500), status: "unreadable", changes: "none" };
}

/** With the time since the last entry, which the journal will hold only when the step at hand has ended. */
export function workMsOf({ state, isDriven, lastAt }: Glance): number {
  return state.workMs + (isDriven && !state.waiting ? Math.max(0, Date.now() - lastAt) : 0);
}

/** For a place whose heading already says "Cost". */
export function costOf(usage: Spending): string {
  return describeCost(usage).replace("cost ", "");
}

function changesOf({ branch }: RunState): RunRow["changes"] {
  if (!branch || branch.checkpoint === branch.origin.base.commit) return "none";
  return hasUnappliedWork(branch) ? "unapplied" : "applied";
}
