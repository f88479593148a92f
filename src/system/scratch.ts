import { mkdirSync, mkdtempSync, realpathSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { listFolder, makePrivateFolder, removeFolder, stateFolder } from "./files.ts";
import { OWNER_MARK } from "./process-tree.ts";

/** Runs `use` in a new, empty folder. It lies in the state folder so that an agent's log of it is known for pawl's. */
export async function inScratchFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  makePrivateFolder(stateFolder());
  mkdirSync(scratchFolders(), { recursive: true });
  const folder = realpathSync.native(mkdtempSync(join(scratchFolders(), scratchPrefix(OWNER_MARK))));
  try {
    return await use(folder);
  } finally {
    discard(folder);
  }
}

/** For one process. It lies in the system's own, since the path of a socket in it may have only about 100 bytes. */
export function temporaryFolder(): { path: string; remove(): void } {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), scratchPrefix(OWNER_MARK))));
  const remove = (): void => {
    try {
      // Most are left empty, and need no search.
      rmdirSync(path);
    } catch {
      discard(path);
    }
  };
  return { path, remove };
}

/** For when the pawl with this owner mark has died. */
export function removeScratchFolders(ownerMark: string): void {
  for (const parent of [scratchFolders(), tmpdir()]) {
    const names = listFolder(parent).filter((name) => name.startsWith(scratchPrefix(ownerMark)));
    for (const name of names) discard(join(parent, name));
  }
}

function discard(folder: string): void {
  try {
    removeFolder(folder);
  } catch (error) {
    // On Windows a process that pawl could not find may still work there, and Go leaves folders that are read-only.
    if (!hasCode(error, "EBUSY", "EACCES")) throw error;
  }
}

function scratchFolders(): string {
  return join(stateFolder(), "scratch");
}

function scratchPrefix(ownerMark: string): string {
  return `pawl-${ownerMark.slice(-8)}-`;
}
