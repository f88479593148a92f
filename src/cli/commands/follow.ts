import { statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Observer } from "../../engine/drive.ts";
import { driverOf } from "../../engine/records/lock.ts";
import type { Records } from "../../engine/records/records.ts";
import { withoutRemovedBranch } from "../../engine/views/removed-branch.ts";
import { EXIT_CODES, resultOf } from "../../engine/views/result.ts";
import { listFolder } from "../../system/files.ts";
import { rethrowKeptFailure } from "../background.ts";
import { findRun, lookAt, type ObservedRun } from "../find-run.ts";
import { progressView } from "../views/progress.ts";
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
  const records = await findRun(id, (records) => driverOf(records) !== undefined);
  // An older run must not answer for the one that has just been started.
  if (id === undefined && !driverOf(records))
    rethrowKeptFailure(records.project, listFolder(dirname(records.folder)).at(-1) ?? records.run);
  const deadline = performance.now() + (flags.for ?? Number.POSITIVE_INFINITY);
  const stream = flags.json ? process.stderr : process.stdout;
  const view = flags.quiet ? undefined : await progressView(stream);
  const { state, isDriven } = await watch(records, deadline, view?.onEntry).finally(view?.close);

  const again = [{ command: `pawl follow ${records.run}`, purpose: "go on watching" }];
  const remaining = await withoutRemovedBranch(records.project, state);
  stream.write(summaryOf(remaining, stream, isDriven ? { isDriven, next: again } : {}));
  if (state.ending) stream.write(`\nReport: ${records.report}\n`);
  if (flags.json) console.log(JSON.stringify(resultOf(state, isDriven, remaining)));
  return isDriven ? STILL_RUNNING : EXIT_CODES[state.damage ? "failed" : (state.ending?.status ?? "stopped")];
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
