import {
  chmodSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { hasCode, PawlError } from "./errors.ts";

export const MEGABYTE = 1024 * 1024;

/** Reads a file that a person wrote: without its BOM, with Unix line ends, refused past `maxBytes`. */
export function readText(path: string, maxBytes: number = MEGABYTE): string {
  requireSize(path, maxBytes);
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes("\0")) throw new PawlError("usage", `${path} is not UTF-8 text.`, "Save it as UTF-8.");
  return text.replace(/\r\n?/g, "\n");
}

/** Refuses, unread, what is too large or is no regular file. */
export function requireSize(path: string, maxBytes: number): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new PawlError("usage", `There is no file ${path}.`);
  if (stats.size <= maxBytes) return;
  throw new PawlError("usage", `${path} holds ${stats.size} bytes, and pawl reads at most ${maxBytes} of such a file.`);
}

/** The last `maxBytes` of a file, however large it is. Nothing if its writer has deleted it. */
export function readTail(path: string, maxBytes: number): string {
  if (!existsSync(path)) return "";
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, maxBytes));
    return tail.toString("utf8", 0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

/** With links followed, as far as it exists. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** The names in a folder, sorted; none if it does not exist. */
export function listFolder(path: string): string[] {
  try {
    // A list of runs asks for thousands that are not there, and to throw costs more than to look.
    return statSync(path, { throwIfNoEntry: false }) ? readdirSync(path).sort() : [];
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return [];
    throw error;
  }
}

/** For a path that may be missing, forbidden or no path at all. */
export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Makes a folder, or one that is there, the user's alone, and with it all that lies below. */
export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true });
  try {
    chmodSync(path, 0o700);
  } catch (error) {
    // It is another user's, or its disk has no modes.
    if (!hasCode(error, "EPERM", "ENOTSUP", "ENOSYS", "EROFS")) throw error;
  }
  return path;
}

export function removeFolder(path: string): void {
  patiently(() => rmSync(path, { recursive: true, force: true }));
}

/**
 * Windows refuses to replace or remove what another process has open, as a virus scanner or a console that is closing
 * may for a moment. The `maxRetries` of `rmSync` does not wait for a folder that is busy.
 */
export function patiently(change: () => void): void {
  for (const pauseMs of process.platform === "win32" ? [10, 50, 200, 500, 1000, 2000] : []) {
    try {
      change();
      return;
    } catch (error) {
      if (!hasCode(error, "EPERM", "EACCES", "EBUSY", "ENOTEMPTY")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  change();
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A folder and each one above it, up to the top of its disk. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** A path of this system's as git and globs write it. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/** Where pawl keeps what belongs to no project's tree, such as worktrees. */
export function stateFolder(): string {
  return join(process.env.XDG_STATE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".local", "state"), "pawl");
}
