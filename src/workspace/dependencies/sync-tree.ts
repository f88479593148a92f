import {
  chmodSync,
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { copyFile, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { decodeNames, encodeNames } from "../../system/file-names.ts";
import { MEGABYTE } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { holdsOwnLocation, movedPath, type Relocation, relocateText } from "./relocation.ts";
import type { Seals } from "./spares.ts";

/** A link in the worktree that leads out of the project, as `npm link` makes. Both paths are absolute. */
export interface OutwardLink {
  path: string;
  target: string;
}

export interface SyncJob {
  from: string;
  to: string;
  moves: Relocation[];
  signal: AbortSignal;
  /** Those of the copy that is at `to` already, if one is. */
  oldSeals: Seals;
  /** These two are filled in. */
  seals: Seals;
  outwardLinks: OutwardLink[];
}

type Entry = Dirent<string | Buffer>;

/** Synchronous calls cost a fraction of the others, but must not hold up the rest of the run for long. */
const FOLDERS_A_TURN = 64;

/** Makes `to` a copy of the file or folder `from`, and keeps what is there only where its seal proves it untouched. */
export async function syncTree(job: SyncJob): Promise<void> {
  const stats = statSync(encodeNames(job.from));
  if (stats.isDirectory()) await syncFolder("", existsSync(encodeNames(job.to)), job);
  else if (stats.isFile()) await copyOneFile(job.from, job.to, job);
}

async function syncFolder(folder: string, isThere: boolean, job: SyncJob): Promise<void> {
  if (job.seals.size % FOLDERS_A_TURN === 0) await setImmediate();
  job.signal.throwIfAborted();
  const [from, to] = [job.from + folder + sep, job.to + folder + sep];
  const wanted = entriesOf(from);
  // Python's bytecode holds the old paths, and is made again on demand.
  wanted.delete("__pycache__");
  if (isThere) chmodSync(encodeNames(to), 0o755);
  else mkdirSync(encodeNames(to));
  const present = isThere ? entriesOf(to) : new Map<string, Entry>();

  const files = [...wanted.keys()].filter((name) => wanted.get(name)?.isFile());
  const sealed = new Set(files.filter((name) => !holdsOwnLocation(to + name)));
  const originals = stampsOf(from, sealed);
  const sealNow = (): string => sha256(originals + stampsOf(to, sealed), 24);
  const oldSeal = job.oldSeals.get(folder);
  const isIntact = oldSeal !== undefined && oldSeal === sealNow();
  for (const [name, entry] of present) {
    if ((isIntact && sealed.has(name)) || areFoldersOrLinks(entry, wanted.get(name))) continue;
    rmSync(encodeNames(to + name), { recursive: true, force: true });
    present.delete(name);
  }
  await Promise.all(files.filter((name) => !present.has(name)).map((name) => copyOneFile(from + name, to + name, job)));
  job.seals.set(folder, isIntact ? oldSeal : sealNow());

  // One folder at a time keeps memory flat.
  for (const [name, entry] of wanted) {
    if (entry.isSymbolicLink()) syncLink(from + name, to + name, present.has(name), job);
    else if (entry.isDirectory()) await syncFolder(folder + sep + name, present.has(name), job);
  }
}

/** Names are read as bytes only where text loses some, since a buffer for each would double the time. */
function entriesOf(folder: string): Map<string, Entry> {
  if (folder.isWellFormed()) {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.every(({ name }) => !name.includes("\ufffd"))) return new Map(entries.map((one) => [one.name, one]));
  }
  const entries = readdirSync(encodeNames(folder), { withFileTypes: true, encoding: "buffer" });
  return new Map(entries.map((entry) => [decodeNames(entry.name), entry]));
}

function areFoldersOrLinks(one: Entry, other: Entry | undefined): boolean | undefined {
  return (one.isDirectory() && other?.isDirectory()) || (one.isSymbolicLink() && other?.isSymbolicLink());
}

/** No program can set a file's ctime, and any write, new link or change of mode moves it. */
function stampsOf(folder: string, names: ReadonlySet<string>): string {
  let stamps = "";
  for (const name of names) {
    const stats = lstatSync(encodeNames(folder + name), { throwIfNoEntry: false });
    stamps += `${name}/${stats?.ino}/${stats?.size}/${stats?.ctimeMs}/`;
  }
  return stamps;
}

async function copyOneFile(from: string, to: string, { moves }: SyncJob): Promise<void> {
  // Without EXCL, Node truncates each new file, which makes ext4 write it to the disk at once.
  await copyFile(encodeNames(from), encodeNames(to), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (holdsOwnLocation(to)) await relocateFile(encodeNames(to), moves);
}

function syncLink(from: string, to: string, isThere: boolean, job: SyncJob): void {
  const contentOf = (link: string): string => decodeNames(readlinkSync(encodeNames(link), "buffer"));
  const written = contentOf(from);
  const target = resolve(dirname(from), written);
  const moved = movedPath(target, job.moves);
  const staysRelative = moved !== undefined && !isAbsolute(written);
  const content = staysRelative ? relative(dirname(to), moved) || "." : (moved ?? target);
  if (!isThere || contentOf(to) !== content) {
    if (isThere) rmSync(encodeNames(to));
    symlinkSync(encodeNames(content), encodeNames(to), linkTypeFor(from));
  }

  // A linked package's command leaves the project by way of the package's link.
  const end = existsSync(encodeNames(from)) ? exactRealPathOf(from) : target;
  if (movedPath(end, job.moves) === undefined) job.outwardLinks.push({ path: to, target: end });
}

/** Whatever bytes its names have. It must exist. */
export function exactRealPathOf(path: string): string {
  return decodeNames(realpathSync.native(encodeNames(path), "buffer"));
}

/** Only Windows asks. There a junction is the one link that needs no privilege. */
export function linkTypeFor(target: string): "junction" | "file" {
  return existsSync(target) && statSync(target).isDirectory() ? "junction" : "file";
}

async function relocateFile(path: Buffer, moves: readonly Relocation[]): Promise<void> {
  if ((await stat(path)).size > MEGABYTE) return;
  const text = await readFile(path, "utf8");
  // A path of another length would break a binary.
  if (text.includes("\0") || text.includes("\ufffd")) return;
  const relocated = relocateText(text, moves);
  if (relocated !== text) await writeFile(path, relocated);
}
