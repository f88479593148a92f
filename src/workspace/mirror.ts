import {
  closeSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from "node:fs";
import { join, posix } from "node:path";
import { decodeNames, encodeNames } from "../system/file-names.ts";
import { foldersAbove } from "./paths.ts";

const CHUNK_BYTES = 64 * 1024;

/**
 * Makes each of these paths, and the folders above it, in `to` what it is in `from`: a file with its mode and time, a
 * link, a folder or nothing. No link is followed, and a folder that holds anything else stays.
 */
export function mirror(from: string, to: string, paths: readonly string[]): void {
  const differing = withFolders(paths).filter((path) => !isAlike(from, to, path));
  for (const path of differing.toReversed()) remove(to, path);
  for (const path of differing) copy(from, to, path);
}

/** The paths and the folders above them, each folder before all that it holds. */
export function withFolders(paths: readonly string[]): string[] {
  return [...new Set([...paths, ...paths.flatMap(foldersAbove)])].filter((path) => path !== ".").sort();
}

/** Whether a path is the same in two folders. What a folder holds does not count. */
export function isAlike(oneRoot: string, otherRoot: string, path: string): boolean {
  const [one, other] = [statsAt(oneRoot, path), statsAt(otherRoot, path)];
  if (!one || !other) return one === other;
  if (one.isDirectory() || other.isDirectory()) return one.isDirectory() && other.isDirectory();
  const [oneFile, otherFile] = [fileAt(oneRoot, path), fileAt(otherRoot, path)];
  if (one.isSymbolicLink() && other.isSymbolicLink()) {
    return readlinkSync(oneFile, "buffer").equals(readlinkSync(otherFile, "buffer"));
  }
  return one.isFile() && one.mode === other.mode && one.size === other.size && haveSameBytes(oneFile, otherFile);
}

/** As git sees it: nothing lies below a file or a link. */
export function statsAt(root: string, path: string): Stats | undefined {
  const folder = posix.dirname(path);
  if (folder !== "." && !statsAt(root, folder)?.isDirectory()) return undefined;
  return lstatSync(fileAt(root, path), { throwIfNoEntry: false });
}

/** The paths of what a folder holds itself. */
export function pathsIn(root: string, folder: string): string[] {
  return readdirSync(fileAt(root, folder), "buffer").map((name) => `${folder}/${decodeNames(name)}`);
}

/** For `node:fs`, whatever bytes the name has. */
export function fileAt(root: string, path: string): Buffer {
  return encodeNames(join(root, path));
}

function remove(root: string, path: string): void {
  const stats = statsAt(root, path);
  if (stats && !stats.isDirectory()) unlinkSync(fileAt(root, path));
  else if (stats && pathsIn(root, path).length === 0) rmdirSync(fileAt(root, path));
}

function copy(from: string, to: string, path: string): void {
  const stats = statsAt(from, path);
  // Where letter case is ignored, two of the paths may be one file.
  if (!stats || isAlike(from, to, path)) return;
  const [source, target] = [fileAt(from, path), fileAt(to, path)];
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), target);
  else if (stats.isDirectory()) mkdirSync(target, stats.mode | constants.S_IRWXU);
  else if (stats.isFile()) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    utimesSync(target, stats.atime, stats.mtime);
  }
}

function haveSameBytes(onePath: Buffer, otherPath: Buffer): boolean {
  const [one, other] = [openSync(onePath, "r"), openSync(otherPath, "r")];
  const [oneChunk, otherChunk] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
  try {
    for (;;) {
      const bytes = oneChunk.subarray(0, readSync(one, oneChunk));
      if (!bytes.equals(otherChunk.subarray(0, readSync(other, otherChunk)))) return false;
      if (bytes.length === 0) return true;
    }
  } finally {
    for (const file of [one, other]) closeSync(file);
  }
}
