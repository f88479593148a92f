import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { hasCode, PawlError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { birthOf } from "../../system/liveness.ts";
import { endOrphans, OWNER_MARK } from "../../system/process-tree.ts";
import { removeScratchFolders } from "../../system/scratch.ts";
import { parseJson } from "../../system/text.ts";
import type { Records } from "./records.ts";

/**
 * Each process that drives a run leaves a numbered claim, and the highest holds the run for as long as its process
 * lives. A number can be taken only once, so two who find the holder dead cannot both succeed it. A lock that goes
 * stale with time would be lost by a laptop that sleeps, and would make a resume after a crash wait.
 */
const claim = z.object({
  pid: z.int().positive(),
  birth: z.string().optional(),
  mark: z.string(),
  released: z.boolean(),
});
type LockClaim = z.output<typeof claim>;

const STOP_POLL_MS = 100;

export class Lock {
  private constructor(
    private readonly records: Records,
    private readonly number: number,
  ) {}

  /** Also clears away what earlier holders left. One may have died before it could do so for the one before. */
  static async take(records: Records): Promise<Lock> {
    for (;;) {
      const { number, holder } = lastClaim(records);
      if (holder && isLive(holder)) {
        const hint = `Wait for it, or stop it with \`pawl stop ${records.run}\`.`;
        throw new PawlError("usage", `Run ${records.run} is being driven by process ${holder.pid}.`, hint);
      }
      const lock = new Lock(records, number + 1);
      if (!lock.claim()) continue;
      for (let earlier = number; earlier > 0; earlier--) {
        const past = claimNumbered(records, earlier);
        if (!past || birthOf(past.pid) === past.birth) continue;
        if (!past.released) await endOrphans(past.mark);
        removeScratchFolders(past.mark);
      }
      return lock;
    }
  }

  /** Says whether the number was free. Calling it again restores a claim that something has deleted. */
  claim(): boolean {
    const draft = join(this.records.folder, `claim-${OWNER_MARK}`);
    mkdirSync(claimsFolder(this.records), { recursive: true });
    writeFileSync(draft, ownClaim({ released: false }));
    try {
      // Unlike an exclusive write, a link shows the whole content or nothing.
      linkSync(draft, this.path);
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    } finally {
      rmSync(draft);
    }
  }

  /** Aborts once `requestStop` has been called for this holder. It looks until `until` aborts. */
  stopRequest(until: AbortSignal): AbortSignal {
    const stop = new AbortController();
    const request = stopFile(this.records, this.number);
    const looks = setInterval(() => existsSync(request) && stop.abort(), STOP_POLL_MS).unref();
    until.addEventListener("abort", () => clearInterval(looks));
    return stop.signal;
  }

  release(): void {
    try {
      if (existsSync(this.path)) writeFileSync(this.path, ownClaim({ released: true }));
    } catch {
      // The claim ends with this process anyway, and the error would hide how the run ended.
    }
  }

  private get path(): string {
    return join(claimsFolder(this.records), String(this.number));
  }
}

/** The id of the process that drives the run now, if one does. */
export function driverOf(records: Records): number | undefined {
  const { holder } = lastClaim(records);
  return holder && isLive(holder) ? holder.pid : undefined;
}

/**
 * Asks the run's driver, and no later one, to stop. A signal would not do: Windows has none, and the driver may be
 * someone's own program, which a signal would end whole.
 */
export function requestStop(records: Records): void {
  writeFileSync(stopFile(records, lastClaim(records).number), "");
}

function lastClaim(records: Records): { number: number; holder: LockClaim | undefined } {
  const number = Math.max(0, ...listFolder(claimsFolder(records)).map(Number).filter(Number.isInteger));
  return { number, holder: claimNumbered(records, number) };
}

function claimNumbered(records: Records, number: number): LockClaim | undefined {
  const path = join(claimsFolder(records), String(number));
  return existsSync(path) ? claim.safeParse(parseJson(readFileSync(path, "utf8"))).data : undefined;
}

function isLive({ pid, birth, released }: LockClaim): boolean {
  return !released && birth !== undefined && birthOf(pid) === birth;
}

function ownClaim({ released }: { released: boolean }): string {
  return JSON.stringify({
    pid: process.pid,
    birth: birthOf(process.pid),
    mark: OWNER_MARK,
    released,
  });
}

function stopFile(records: Records, number: number): string {
  return join(claimsFolder(records), `${number}.stop`);
}

function claimsFolder(records: Records): string {
  return join(records.folder, "drivers");
}
