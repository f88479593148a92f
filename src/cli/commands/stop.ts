import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { driverOf, Lock, requestStop } from "../../engine/records/lock.ts";
import { Records } from "../../engine/records/records.ts";
import { findQueue, readResult } from "../../library/queue/queue-records.ts";
import { SECOND } from "../../system/duration.ts";
import { signal } from "../../system/process-tree.ts";
import { locateProject } from "../../workspace/project.ts";
import { findRun } from "../find-run.ts";

const PATIENCE_MS = 30 * SECOND;

export async function run(id: string | undefined, { json = false }): Promise<number> {
  const queue = findQueue(await locateProject(process.cwd()), id);
  if (queue && (id !== undefined || isDriven(queue))) return stopQueue(queue, json);
  const starting = await startingRun(id);
  const records = starting ?? (await findRun(id, isDriven));
  const driver = driverOf(records);
  if (driver !== undefined) await stopDriver(records, driver);
  // Taking the lock ends whatever a driver that died has left running.
  (await Lock.take(records)).release();
  const next = starting ? "" : ` \`pawl resume ${records.run}\` goes on with it.`;
  const text = driver ? `Stopped run ${records.run}.${next}` : `Run ${records.run} is not running.`;
  console.log(json ? JSON.stringify({ run: records.run, stopped: driver !== undefined }) : text);
  return 0;
}

/** With the run that it is at, and also between two. */
async function stopQueue(queue: Records, json: boolean): Promise<number> {
  const driver = driverOf(queue);
  if (driver !== undefined) await stopDriver(queue, driver);
  (await Lock.take(queue)).release();
  const text = driver ? "Stopped the queue. The command that began it goes on with it." : "The queue is not running.";
  console.log(
    json ? JSON.stringify({ run: readResult(queue)?.run ?? queue.run, stopped: driver !== undefined }) : text,
  );
  return 0;
}

/** One that is still reading the person's files has a driver, but no journal yet. */
async function startingRun(id: string | undefined): Promise<Records | undefined> {
  const isStarting = (run: Records): boolean =>
    (id ?? run.run) === run.run && !existsSync(run.journal) && isDriven(run);
  return Records.all(await locateProject(process.cwd()), isStarting).at(-1);
}

function isDriven(records: Records): boolean {
  return driverOf(records) !== undefined;
}

async function stopDriver(records: Records, driver: number): Promise<void> {
  requestStop(records);
  // One that was suspended with Ctrl-Z cannot look until it is woken.
  if (process.platform !== "win32") signal([driver], "SIGCONT");
  const asked = performance.now();
  while (driverOf(records) === driver) {
    if (performance.now() - asked > PATIENCE_MS) signal([driver], "SIGKILL");
    await sleep(50);
  }
}
