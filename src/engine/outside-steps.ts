import { LONGEST_TIMER_MS } from "../system/duration.ts";
import { interruptible } from "../system/run-process.ts";
import { Halt } from "./halt.ts";
import type { Lock } from "./records/lock.ts";

interface Bounds {
  lock: Lock;
  signal: AbortSignal;
  /** What is left of `--max-time`. */
  leftMs: number;
}

/**
 * Runs what a driver does with git before its loop or after it, where no step's signal or clock reaches.
 * If git hangs past a stop or the time limit, this rejects with a `Halt`. `doing` completes "while git was …".
 */
export async function outsideSteps<Result>(
  doing: string,
  { lock, signal, leftMs }: Bounds,
  work: () => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  const stop = AbortSignal.any([signal, lock.stopRequest(over.signal)]);
  const cut = AbortSignal.any([stop, over.signal]);
  const timer = setTimeout(() => over.abort(), Math.min(Math.max(leftMs, 0), LONGEST_TIMER_MS));
  try {
    return await interruptible(cut, work);
  } catch (error) {
    if (!cut.aborted || error !== cut.reason) throw error;
    if (stop.aborted) throw new Halt({ status: "stopped", reason: `The run was told to stop while git was ${doing}.` });
    const reason = `The time limit was reached while git was ${doing}. A git filter that hangs can cause that.`;
    throw new Halt({ status: "exhausted", reason });
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}
