import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, PawlError } from "./errors.ts";
import { foldersUpFrom, MEGABYTE } from "./files.ts";

/** With less, a write may already have been refused and its file removed. */
const LEAST_FREE_BYTES = MEGABYTE;

/** Why nothing can be written in one of these folders, if that is so. Git and agents seldom say it themselves. */
export function diskTrouble(folders: readonly string[]): PawlError | undefined {
  for (const folder of folders.filter((path) => existsSync(path))) {
    try {
      accessSync(folder, constants.W_OK);
      const { blocks, bavail, bsize } = statfsSync(folder);
      // Some network and user-space file systems report no size at all.
      if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) {
        return new PawlError("surroundings", `The disk that holds ${folder} is full.`, "Free some disk space.");
      }
    } catch (error) {
      if (hasCode(error, "EROFS", "EACCES")) {
        return new PawlError("surroundings", `${folder} is read-only.`, "Make it writable.");
      }
    }
  }
  return undefined;
}

/** Node says "no such file" when it cannot make nested folders on a read-only disk. This gives the true cause. */
export function withDiskCause(error: unknown): unknown {
  const { syscall, path }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  if (syscall !== "mkdir" || !path) return error;
  const nearest = foldersUpFrom(dirname(path)).find((folder) => existsSync(folder));
  return diskTrouble(nearest ? [nearest] : []) ?? error;
}
