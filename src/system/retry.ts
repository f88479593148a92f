import { setTimeout as sleep } from "node:timers/promises";

interface RetryPolicy {
  /** How long to wait after this failure, the first being number 1. Nothing gives up. */
  pauseMs(error: unknown, failures: number): number | undefined;
  /** Ends a pause, with its reason. */
  signal?: AbortSignal;
}

/** Repeats `attempt`, which is told how often it has failed, until it succeeds. Giving up throws its last error. */
export async function retry<Result>(
  attempt: (failures: number) => Promise<Result>,
  { pauseMs, signal }: RetryPolicy,
): Promise<Result> {
  for (let failures = 0; ; ) {
    try {
      return await attempt(failures);
    } catch (error) {
      const ms = pauseMs(error, ++failures);
      if (ms === undefined) throw error;
      await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
