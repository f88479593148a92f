import { Records } from "../../engine/records/records.ts";
import { headlineOf } from "../../engine/views/headline.ts";
import { asOfNow, shownChangesOf, shownStatusOf } from "../../engine/views/live-state.ts";
import { formatDuration } from "../../system/duration.ts";
import { messageOf } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { branchFinder } from "../../workspace/inspection.ts";
import type { RunRow } from "../views.ts";
import type { ListedRun, RunCache } from "./cache.ts";
import { costOf } from "./effort.ts";

/** Newest first. One journal that cannot be read does not hide the others. */
export async function rowsOf(cache: RunCache): Promise<RunRow[]> {
  const rows: RunRow[] = [];
  const findsBranch = branchFinder(cache.project);
  for (const records of Records.all(cache.project).toReversed()) {
    rows.push(
      await cache
        .listed(records)
        .then((run) => runRowOf(run, findsBranch))
        .catch((error: unknown) => unreadableRow(records.run, messageOf(error))),
    );
  }
  return rows;
}

export async function runRowOf(
  { records, state, isDriven, lastAt }: ListedRun,
  findsBranch = branchFinder(records.project),
): Promise<RunRow> {
  const { manifest, usage, workMs } = asOfNow(state, isDriven, lastAt);
  return {
    id: records.run,
    loop: manifest.loop,
    objective: headlineOf(manifest),
    status: shownStatusOf(state, isDriven),
    startedAt: state.startedAt,
    rounds: state.rounds,
    time: formatDuration(workMs),
    cost: costOf(usage),
    changes: await shownChangesOf(state, findsBranch),
  };
}

function unreadableRow(id: string, problem: string): RunRow {
  const nothing = { loop: "", startedAt: null, rounds: 0, time: "", cost: "" };
  return { ...nothing, id, objective: oneLine(problem, 500), status: "unreadable", changes: "none" };
}
