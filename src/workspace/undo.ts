import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from "node:fs";
import { join, posix } from "node:path";
import { messageOf, PawlError } from "../system/errors.ts";
import { encodeNames } from "../system/file-names.ts";
import { stateFolder } from "../system/files.ts";
import { foldersAbove } from "./paths.ts";

/** What lay at a path. A file's content is in `copy`. */
interface Original {
  path: string;
  stats: Stats | undefined;
  copy: string;
  linkTarget: Buffer | undefined;
}

/**
 * Runs `change`, which writes these paths below `root`, and puts them back if it fails. It does so from copies and not
 * through git, since a filter may be what has failed, and need not give back the bytes that it was given.
 */
export async function undoOnFailure(root: string, paths: string[], change: () => Promise<void>): Promise<void> {
  mkdirSync(stateFolder(), { recursive: true });
  const copies = mkdtempSync(join(stateFolder(), "undo-"));
  let originals: Original[] = [];
  try {
    // A folder sorts before all that it holds.
    const all = [...new Set([...paths, ...paths.flatMap(foldersAbove)])].filter((path) => path !== ".").sort();
    originals = all.map((path, index) => save(root, path, join(copies, String(index))));
    await change();
  } catch (error) {
    restore(root, originals, `${messageOf(error)} Your files could not all be put back`, copies);
    rmSync(copies, { recursive: true });
    throw error;
  }
  rmSync(copies, { recursive: true });
}

/** As git sees it: nothing lies below a file or a link. */
export function statsAt(root: string, path: string): Stats | undefined {
  const folder = posix.dirname(path);
  if (folder !== "." && !statsAt(root, folder)?.isDirectory()) return undefined;
  return lstatSync(encodeNames(join(root, path)), { throwIfNoEntry: false });
}

function save(root: string, path: string, copy: string): Original {
  const file = encodeNames(join(root, path));
  const stats = statsAt(root, path);
  if (stats?.isFile()) copyFileSync(file, copy, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  return { path, stats, copy, linkTarget: stats?.isSymbolicLink() ? readlinkSync(file, "buffer") : undefined };
}

function restore(root: string, originals: Original[], failure: string, copies: string): void {
  try {
    const changed = originals.filter(({ path, stats }) => !isUntouched(stats, statsAt(root, path)));
    for (const { path } of changed.toReversed()) remove(root, path);
    for (const original of changed) putBack(root, original);
  } catch (error) {
    throw new PawlError("surroundings", `${failure}: ${messageOf(error)}`, `There are copies of them in ${copies}.`);
  }
}

function isUntouched(before: Stats | undefined, now: Stats | undefined): boolean {
  if (before?.isDirectory()) return now?.isDirectory() === true;
  return before?.ino === now?.ino && before?.ctimeMs === now?.ctimeMs;
}

function remove(root: string, path: string): void {
  const file = encodeNames(join(root, path));
  const stats = statsAt(root, path);
  if (stats && !stats.isDirectory()) unlinkSync(file);
  else if (stats && readdirSync(file).length === 0) rmdirSync(file);
}

function putBack(root: string, { path, stats, copy, linkTarget }: Original): void {
  const file = encodeNames(join(root, path));
  if (linkTarget) symlinkSync(linkTarget, file);
  else if (stats?.isDirectory()) mkdirSync(file, stats.mode);
  else if (stats?.isFile()) {
    copyFileSync(copy, file);
    utimesSync(file, stats.atime, stats.mtime);
  }
}
