import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { hasCode } from "./errors.ts";
import { listFolder } from "./files.ts";
import { birthOf } from "./liveness.ts";
import { OWNER_MARK } from "./process-tree.ts";
import { parseJson } from "./text.ts";

const claimant = z.object({
  pid: z.int().positive(),
  birth: z.string().optional(),
  mark: z.string(),
  released: z.boolean(),
});
type Claimant = z.output<typeof claimant>;

interface LockClaim {
  path: string;
  /** None if the file is damaged. */
  by: Claimant | undefined;
}

type LockAttempt = { kind: "taken"; lock: ProcessLock } | { kind: "held"; pid: number };

/**
 * A folder of numbered claims, held by the claim whose process lives and has not released it. A lock that goes stale
 * with time would be lost by a laptop that sleeps, and would make whoever comes after a crash wait.
 */
export class ProcessLock {
  private constructor(
    private readonly folder: string,
    /** This holder's claim. */
    readonly path: string,
  ) {}

  static tryTake(folder: string): LockAttempt {
    for (;;) {
      // A number can be taken only once, so two who find the holder dead cannot both succeed it.
      const next = (numbersIn(folder)[0] ?? 0) + 1;
      const holder = holderOf(folder);
      if (holder) return { kind: "held", pid: holder.pid };
      const lock = new ProcessLock(folder, join(folder, String(next)));
      if (!lock.claim()) continue;
      // Numbers come free again after `remove`. Each claims before it looks, so of two at least one gives way.
      if (!lock.otherClaims().some(({ by }) => by && isHolding(by))) return { kind: "taken", lock };
      rmSync(lock.path, { force: true });
    }
  }

  /** Says whether the number was free. Calling it again restores a claim that something has deleted. */
  claim(): boolean {
    const draft = join(this.folder, `claim-${OWNER_MARK}`);
    mkdirSync(this.folder, { recursive: true });
    try {
      writeFileSync(draft, ownClaim({ released: false }));
      // Unlike an exclusive write, a link shows the whole content or nothing.
      linkSync(draft, this.path);
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** Earlier holders whose processes have ended, the latest first. */
  endedHolders(): Claimant[] {
    return this.otherClaims().flatMap(({ by }) => (by && birthOf(by.pid) !== by.birth ? by : []));
  }

  /** Lets go, and leaves the claim for later holders to read. */
  release(): void {
    quietly(() => existsSync(this.path) && writeFileSync(this.path, ownClaim({ released: true })));
  }

  /** Lets go, and leaves neither its own claim nor those of earlier holders. */
  remove(): void {
    quietly(() => {
      for (const { path, by } of this.otherClaims()) if (!by || !isHolding(by)) rmSync(path, { force: true });
    });
    quietly(() => rmSync(this.path, { force: true }));
  }

  private otherClaims(): LockClaim[] {
    return claimsIn(this.folder).filter(({ path }) => path !== this.path);
  }
}

/** The process that holds the lock now, if one does, and the path of its claim. */
export function holderOf(folder: string): { pid: number; path: string } | undefined {
  for (const { path, by } of claimsIn(folder)) if (by && isHolding(by)) return { pid: by.pid, path };
  return undefined;
}

function claimsIn(folder: string): LockClaim[] {
  return numbersIn(folder).flatMap((number) => {
    const path = join(folder, String(number));
    try {
      return { path, by: claimant.safeParse(parseJson(readFileSync(path, "utf8"))).data };
    } catch (error) {
      if (hasCode(error, "ENOENT")) return [];
      throw error;
    }
  });
}

/** The highest first. */
function numbersIn(folder: string): number[] {
  return listFolder(folder)
    .map(Number)
    .filter(Number.isInteger)
    .sort((one, other) => other - one);
}

function isHolding({ pid, birth, released }: Claimant): boolean {
  return !released && birth !== undefined && birthOf(pid) === birth;
}

function ownClaim({ released }: { released: boolean }): string {
  return JSON.stringify({ pid: process.pid, birth: birthOf(process.pid), mark: OWNER_MARK, released });
}

function quietly(letGo: () => void): void {
  try {
    letGo();
  } catch {
    // A claim ends with its process anyway, and this error would hide how the work ended.
  }
}
