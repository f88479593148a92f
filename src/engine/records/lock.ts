import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../system/errors.ts";
import { holderOf, ProcessLock } from "../../system/lock.ts";
import { endOrphans } from "../../system/process-tree.ts";
import { removeScratchFolders } from "../../system/scratch.ts";
import type { Records } from "./records.ts";

const CLAIMS = "drivers";
const STOP_POLL_MS = 100;

/** Held by the one process that drives a run. */
export class Lock {
  private constructor(
    private readonly held: ProcessLock,
    private readonly records: Records,
  ) {}

  /** Also clears away what earlier holders left. One may have died before it could do so for the one before. */
  static async take(records: Records): Promise<Lock> {
    const attempt = ProcessLock.tryTake(claimsFolder(records));
    if (attempt.kind === "held") {
      const hint = `Wait for it, or stop it with \`pawl stop ${records.run}\`.`;
      throw new PawlError("usage", `Run ${records.run} is being driven by process ${attempt.pid}.`, hint);
    }
    for (const { mark, released } of attempt.lock.endedHolders()) {
      if (!released) await endOrphans(mark);
      removeScratchFolders(mark);
    }
    records.backup.update(CLAIMS);
    return new Lock(attempt.lock, records);
  }

  /** Restores a claim that something has deleted, and says whether it had to. */
  claim(): boolean {
    return this.held.claim();
  }

  /** Aborts once `requestStop` has been called for this holder. It looks until `until` aborts. */
  stopRequest(until: AbortSignal): AbortSignal {
    const stop = new AbortController();
    const request = stopFile(this.held);
    const looks = setInterval(() => existsSync(request) && stop.abort(), STOP_POLL_MS).unref();
    until.addEventListener("abort", () => clearInterval(looks));
    return stop.signal;
  }

  release(): void {
    this.held.release();
    this.records.backup.update(CLAIMS);
  }
}

/** The id of the process that drives the run now, if one does. */
export function driverOf(records: Records): number | undefined {
  return holderOf(claimsFolder(records))?.pid;
}

/**
 * Asks the run's driver, and no later one, to stop. A signal would not do: Windows has none, and the driver may be
 * someone's own program, which a signal would end whole.
 */
export function requestStop(records: Records): void {
  const holder = holderOf(claimsFolder(records));
  if (holder) writeFileSync(stopFile(holder), "");
}

function stopFile(claim: { path: string }): string {
  return `${claim.path}.stop`;
}

function claimsFolder(records: Records): string {
  return join(records.folder, CLAIMS);
}
