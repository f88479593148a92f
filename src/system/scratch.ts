import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { listFolder, removeFolder, stateFolder } from "./files.ts";
import { OWNER_MARK } from "./process-tree.ts";

/** Runs `use` in a new, empty folder. It lies in the state folder so that an agent's log of it is known for pawl's. */
export async function inScratchFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  mkdirSync(scratchFolders(), { recursive: true });
  const folder = realpathSync.native(mkdtempSync(join(scratchFolders(), scratchPrefix(OWNER_MARK))));
  try {
    return await use(folder);
  } finally {
    discard(folder);
  }
}

/** For when the pawl with this owner mark has died. */
export function removeScratchFolders(ownerMark: string): void {
  for (const name of listFolder(scratchFolders()).filter((name) => name.startsWith(scratchPrefix(ownerMark)))) {
    discard(join(scratchFolders(), name));
  }
}

function discard(folder: string): void {
  try {
    removeFolder(folder);
  } catch (error) {
    // On Windows a process that pawl could not find may still work there, which is no reason to fail the run.
    if (!hasCode(error, "EBUSY")) throw error;
  }
}

function scratchFolders(): string {
  return join(stateFolder(), "scratch");
}

function scratchPrefix(ownerMark: string): string {
  return `call-${ownerMark.slice(-8)}-`;
}
