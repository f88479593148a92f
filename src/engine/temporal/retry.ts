import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../system/duration.ts";
import { isHiccup } from "./failures.ts";
import type { Sdk } from "./server.ts";

export const RETRY_MS = SECOND;
const MAX_TRIES = 8;

/**
 * Repeats a request through a hiccup of the server. It replaces the SDK's own retries, which cannot be called off:
 * one that is due after the connection has closed throws from its timer, and that ends the process.
 */
export async function retryRequest<Answer>(
  sdk: Sdk,
  ask: () => Promise<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await ask();
    } catch (error) {
      if (tries === MAX_TRIES || !isHiccup(sdk, error)) throw error;
      await sleep(RETRY_MS, null, { signal });
    }
  }
}
