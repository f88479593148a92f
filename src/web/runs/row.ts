import { describeCost } from "../../engine/narration.ts";
import { asOfNow, changesOf } from "../../engine/onlooking.ts";
import { Records } from "../../engine/records.ts";
import { statusOf } from "../../engine/result.ts";
import type { Spending } from "../../engine/state.ts";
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

export function rowOf({ records, state, isDriven, lastAt }: Glance): RunRow {
  const { charter, usage, workMs } = asOfNow(state, isDriven, lastAt);
  return {
    id: records.run,
    loop: charter.loop,
    objective: oneLine(charter.objective),
    status: isDriven && state.waiting ? "waiting" : statusOf(state, isDriven),
    startedAt: state.startedAt,
    rounds: state.rounds,
    time: formatDuration(workMs),
    cost: costOf(usage),
    changes: changesOf(state),
  };
}

function unreadableRow(id: string, problem: string): RunRow {
  const nothing = { loop: "", startedAt: null, rounds: 0, time: "", cost: "" };
  return { ...nothing, id, objective: oneLine(problem, 500), status: "unreadable", changes: "none" };
}

/** For a place whose heading already says "Cost". */
export function costOf(usage: Spending): string {
  return describeCost(usage).replace("cost ", "");
}
