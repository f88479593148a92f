import { once } from "node:events";
import { Cron } from "croner";
import { HOUR } from "../../../system/duration.ts";
import { describeExit, startProcess } from "../../../system/process.ts";
import type { ScheduledNight } from "./night.ts";

type NightlyJob = Pick<ScheduledNight, "at" | "folder" | "command">;

/** A night that hangs must be gone before the next is due. */
const NIGHT_TIMEOUT_MS = 20 * HOUR;

/** Runs the night every day until `signal` aborts, whatever becomes of each. `tell` takes a line of progress. */
export async function runNightly(job: NightlyJob, signal: AbortSignal, tell: (line: string) => void): Promise<void> {
  let running = Promise.resolve();
  const timer = new Cron(`${job.at.minute} ${job.at.hour} * * *`, { protect: true }, () => {
    running = runNight(job, signal, tell).then(announceNext);
    return running;
  });
  function announceNext(): void {
    if (!signal.aborted) tell(`Next night: ${timer.nextRun()?.toString()}`);
  }

  announceNext();
  await once(signal, "abort");
  timer.stop();
  await running;
}

async function runNight(
  { folder, command }: NightlyJob,
  signal: AbortSignal,
  tell: (line: string) => void,
): Promise<void> {
  const { child, exit } = startProcess({
    sandbox: null,
    command,
    cwd: folder,
    env: process.env,
    stdout: "pipe",
    stderr: "pipe",
    timeoutMs: NIGHT_TIMEOUT_MS,
    signal,
  });
  child.stdout?.pipe(process.stdout, { end: false });
  child.stderr?.pipe(process.stderr, { end: false });
  tell(`The night is over: ${describeExit(await exit)}.`);
}
