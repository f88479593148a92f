import { chmodSync, chownSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hasCode } from "./errors.ts";
import { listFolder, patiently } from "./files.ts";
import { isRunning } from "./liveness.ts";

/** Holds the id of the process that writes it. */
const DRAFT = /^\..+\.(\d+)\.pawl-draft$/;

interface WriteOptions {
  /** By default, that of the file which is replaced. */
  mode?: number | undefined;
  /** Whether it must survive a power cut, as it does by default. */
  sync?: boolean;
}

/**
 * Replaces a file, or the one that it links to, whole or not at all. write-file-atomic would do, but that on a full
 * disk it puts a short write in place, and after a kill leaves a file that nothing can tell from the person's own.
 */
export function writeAtomically(
  path: string,
  content: string | Buffer,
  { mode, sync = true }: WriteOptions = {},
): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const old = statSync(target, { throwIfNoEntry: false });
  const permissions = mode ?? old?.mode;
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.pawl-draft`);
  removeAbandonedDrafts(dirname(target));
  try {
    writeFileSync(draft, content, { mode: permissions, flush: sync });
    if (old) keepOwner(draft, old);
    // The umask has had its say in the mode above.
    if (permissions !== undefined) chmodSync(draft, permissions);
    patiently(() => renameSync(draft, target));
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeAbandonedDrafts(folder: string): void {
  for (const name of listFolder(folder)) {
    const writer = DRAFT.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) rmSync(join(folder, name), { force: true });
  }
}

function keepOwner(draft: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(draft, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (!hasCode(error, "EPERM", "EINVAL", "ENOSYS")) throw error;
  }
}
