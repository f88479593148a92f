import { statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Observer } from "../../engine/drive.ts";
import { driverOf } from "../../engine/records/lock.ts";
import { Records } from "../../engine/records/records.ts";
import { withoutRemovedBranch } from "../../engine/views/removed-branch.ts";
import { exitCodeOf, resultOf, unopenedOf } from "../../engine/views/result.ts";
import { findQueue, readResult } from "../../library/queue/queue-records.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { locateProject } from "../../workspace/project.ts";
import { rethrowKeptFailure } from "../background.ts";
import { findRun, lookAt, type ObservedRun } from "../find-run.ts";
import { progressView } from "../views/progress.ts";
import { tableOf } from "../views/queue.ts";
import { summaryOf } from "../views/summary.ts";

interface FollowFlags {
  for?: number;
  quiet?: boolean;
  json?: boolean;
}

const POLL_MS = 200;
/** `EX_TEMPFAIL` of sysexits.h: ask again later. */
const STILL_RUNNING = 75;

export async function run(id: string | undefined, flags: FollowFlags): Promise<number> {
  const deadline = performance.now() + (flags.for ?? Number.POSITIVE_INFINITY);
  const stream = flags.json ? process.stderr : process.stdout;
  const queue = findQueue(await locateProject(process.cwd()), id);
  if (queue) return followQueue(queue, deadline, stream, flags);
  const records = await findRun(id, (records) => driverOf(records) !== undefined);
  // An older run must not answer for the one that has just been started.
  if (id === undefined && !driverOf(records))
    rethrowKeptFailure(records.project, listFolder(dirname(records.folder)).at(-1) ?? records.run);
  const view = flags.quiet ? undefined : await progressView(stream);
  const { state, isDriven } = await watch(records, deadline, view?.onEntry).finally(view?.close);

  const again = [{ command: `pawl follow ${records.run}`, purpose: "go on watching" }];
  const remaining = await withoutRemovedBranch(records.project, state);
  stream.write(summaryOf(remaining, stream, isDriven ? { isDriven, next: again } : {}));
  if (state.ending) stream.write(`\nReport: ${records.report}\n`);
  if (flags.json) console.log(JSON.stringify(resultOf(state, isDriven, remaining)));
  return isDriven
    ? STILL_RUNNING
    : exitCodeOf({
        status: state.damage ? "failed" : (state.ending?.status ?? "stopped"),
        unopened: unopenedOf(state),
      });
}

/** Watches each run that a queue comes to, and ends with its table. */
async function followQueue(
  queue: Records,
  deadline: number,
  stream: NodeJS.WriteStream,
  { quiet, json }: FollowFlags,
): Promise<number> {
  const watched = new Set<string>();
  for (; ; await sleep(POLL_MS)) {
    const result = readResult(queue);
    if (!result) throw new PawlError("surroundings", `The result in ${queue.folder} cannot be read.`);
    const { status, issues } = result;
    if (status !== "running" || performance.now() >= deadline) {
      stream.write(tableOf(result, stream));
      if (json) console.log(JSON.stringify(result));
      if (status === "running") return STILL_RUNNING;
      return exitCodeOf({ ...result, status: status === "interrupted" ? "stopped" : status });
    }
    const run = issues.find((row) => row.status === "running")?.run;
    if (quiet || !run || watched.has(run)) continue;
    watched.add(run);
    const view = await progressView(stream);
    // A run that is refused at its baseline takes its journal away, and the table tells why.
    const seen = await watch(new Records(queue.project, run), deadline, view.onEntry).catch(() => undefined);
    view.close();
    if (seen) stream.write(`${summaryOf(seen.state, stream, { isDriven: seen.isDriven, next: [] })}\n`);
  }
}

/** Tells each entry of the journal, old and new, until nobody drives the run or the deadline has passed. */
async function watch(records: Records, deadline: number, tell?: Observer["onEntry"]): Promise<ObservedRun> {
  for (let told = 0; ; ) {
    const before = fingerprintOf(records);
    const snapshot = await lookOrExplain(records);
    for (const entry of snapshot.entries.slice(told)) tell?.(entry, snapshot.state);
    told = snapshot.entries.length;
    if (!snapshot.isDriven || performance.now() >= deadline) return snapshot;
    do await sleep(POLL_MS);
    while (fingerprintOf(records) === before && performance.now() < deadline);
  }
}

/** Changes whenever there is news, and is cheaper than reading the journal. */
function fingerprintOf(records: Records): string {
  return `${driverOf(records)} ${statSync(records.journal, { throwIfNoEntry: false })?.size}`;
}

async function lookOrExplain(records: Records): Promise<ObservedRun> {
  try {
    return lookAt(records);
  } catch (error) {
    // A run that is refused at its baseline takes its journal away, and leaves the reason a moment later.
    await sleep(5 * POLL_MS);
    rethrowKeptFailure(records.project, records.run);
    throw error;
  }
}
