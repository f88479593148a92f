import { setTimeout as sleep } from "node:timers/promises";
import { driverOf, Lock, requestStop } from "../../engine/records/lock.ts";
import type { Records } from "../../engine/records/records.ts";
import { SECOND } from "../../system/duration.ts";
import { signal } from "../../system/process-tree.ts";
import { findRun } from "../find-run.ts";

const PATIENCE_MS = 30 * SECOND;

export async function run(id: string | undefined, { json = false }): Promise<number> {
  const records = await findRun(id, (records) => driverOf(records) !== undefined);
  const driver = driverOf(records);
  if (driver !== undefined) await stopDriver(records, driver);
  // Taking the lock ends whatever a driver that died has left running.
  (await Lock.take(records)).release();
  const text = driver
    ? `Stopped run ${records.run}. \`pawl resume ${records.run}\` goes on with it.`
    : `Run ${records.run} is not running.`;
  console.log(json ? JSON.stringify({ run: records.run, stopped: driver !== undefined }) : text);
  return 0;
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
