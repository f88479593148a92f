import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { writeAtomically } from "../../../system/atomic.ts";
import { MEGABYTE, requireSize } from "../../../system/files.ts";

/** A day's log, the flags or an instruction file. */
const MAX_BYTES = 16 * MEGABYTE;

/** A file's bytes; none if it does not exist. */
export function readBytes(path: string, maxBytes = MAX_BYTES): Buffer {
  if (!existsSync(path)) return Buffer.alloc(0);
  requireSize(path, maxBytes);
  return readFileSync(path);
}

/** Atomically, and through a symlink, even one whose target is yet to be made. */
export function writeIfChanged(path: string, content: string | Buffer): void {
  const exists = existsSync(path);
  if (exists && readFileSync(path).equals(Buffer.from(content))) return;
  const target = !exists && isLink(path) ? resolve(dirname(path), readlinkSync(path)) : path;
  mkdirSync(dirname(target), { recursive: true });
  writeAtomically(target, content);
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
