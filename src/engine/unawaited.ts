import { dirname, isAbsolute } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isWithin } from "../system/files.ts";
import type { Run } from "./run.ts";

/** The loop did not await a call or a step. */
export class UnawaitedError extends Error {
  override readonly name = "UnawaitedError";

  /** Its stack is that of the moment when the loop asked for the step, and the first frame that is not pawl's tells where. */
  get hint(): string {
    const frames = [...(this.stack ?? "").matchAll(/^ +at (?:.* \()?(?:async )?(.+):(\d+):\d+\)?$/gm)];
    const places = frames.map(
      ([, file = "", line]) => `${file.startsWith("file:") ? fileURLToPath(file) : file}:${line}`,
    );
    const own = dirname(fileURLToPath(import.meta.url));
    const place = places.find((one) => isAbsolute(one) && !isWithin(own, one));
    return `${place ? `See ${place}. ` : ""}Add the \`await\`, and resume.`;
  }
}

const ASYNC_METHODS = [
  "step",
  "read",
  "strand",
  "gauges",
  "saved",
  "ask",
  "tryAsk",
  "tryAskIn",
  "build",
  "callIn",
] as const;

/** Says whether a rejection came from its run's steps. There is one for each run of this process. */
type Claimant = (reason: unknown) => boolean;
const claimants = new Set<Claimant>();

interface Watch {
  /** For when the run's signal has aborted. Waits for what was under way, and gives the first that nobody awaited. */
  close(): Promise<UnawaitedError | undefined>;
}

/**
 * A forgotten `await` shows only as a rejection that nobody handles, which would end the process. A step that is still
 * running when the loop ends proves nothing by itself: it may be the loser of a `Promise.race`.
 */
export function watchForUnawaited(run: Run, onFound: (error: UnawaitedError) => void): Watch {
  const underWay = new Set<Promise<unknown>>();
  const rejections = new Map<unknown, UnawaitedError>();
  let found: UnawaitedError | undefined;

  for (const name of ASYNC_METHODS) {
    const method: (key: string, ...rest: never[]) => Promise<unknown> = run[name];
    const watched: typeof method = (key, ...rest) => {
      const site = new UnawaitedError(`The loop does not await step ${key}.`);
      const result = method(key, ...rest);
      const ended: Promise<unknown> = result
        .catch((error: unknown) => rejections.set(error, site))
        .then(() => underWay.delete(ended));
      underWay.add(ended);
      // A promise of its own, since the one above counts as handled.
      return result.then();
    };
    Object.assign(run, { [name]: watched });
  }

  const claim: Claimant = (reason) => {
    const site = rejections.get(reason);
    found ??= site;
    if (site) onFound(site);
    return site !== undefined;
  };
  if (claimants.size === 0) process.on("unhandledRejection", onUnhandled);
  claimants.add(claim);

  return {
    async close() {
      while (underWay.size > 0) await Promise.all(underWay);
      await setImmediate();
      claimants.delete(claim);
      if (claimants.size === 0) process.off("unhandledRejection", onUnhandled);
      return found;
    },
  };
}

function onUnhandled(reason: unknown): void {
  const isClaimed = [...claimants].some((claim) => claim(reason));
  // To listen turns off what Node does with a program's own rejections.
  if (!isClaimed && process.listenerCount("unhandledRejection") === 1) throw reason;
}
