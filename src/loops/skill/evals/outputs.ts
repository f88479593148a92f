import { copyFileSync, lstatSync, mkdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, posix } from "node:path";
import { listFolder, MEGABYTE } from "../../../system/files.ts";
import { clip } from "../../../system/text.ts";
import { isLitter, plainFile, textOf } from "../source/files.ts";

/** A file that a trial wrote or deleted. */
export interface TrialOutput {
  path: string;
  /** Its text, or a note in brackets on why that is not shown. */
  text: string;
}

/** The regular files below a folder, by path. */
type Listing = Map<string, Stats>;

const MAX_OUTPUTS = 40;
const MAX_KEPT_BYTES = 10 * MEGABYTE;
const MAX_TEXT_LENGTH = 24_000;

export function listFiles(folder: string, below = "", listing: Listing = new Map()): Listing {
  for (const name of listFolder(join(folder, below)).filter((child) => !isLitter(child))) {
    const path = posix.join(below, name);
    const stats = lstatSync(join(folder, path));
    if (stats.isDirectory()) listFiles(folder, path, listing);
    else if (stats.isFile()) listing.set(path, stats);
  }
  return listing;
}

/** Copies to `keepIn` what has changed in `folder` since `before`, and gives as much of it as a prompt has room for. */
export function collectOutputs(folder: string, before: Listing, keepIn: string): TrialOutput[] {
  const after = listFiles(folder);
  const isSame = (path: string): boolean =>
    before.get(path)?.mtimeMs === after.get(path)?.mtimeMs && before.get(path)?.size === after.get(path)?.size;
  const changed = [...new Set([...after.keys(), ...before.keys()])].filter((path) => !isSame(path));
  const shown = changed.slice(0, MAX_OUTPUTS);
  mkdirSync(keepIn, { recursive: true });
  return shown.map((path) => {
    const size = after.get(path)?.size;
    if (size === undefined) return { path, text: "[deleted]" };
    if (size > MAX_KEPT_BYTES) return { path, text: `[${size} bytes, too large to keep]` };
    mkdirSync(dirname(join(keepIn, path)), { recursive: true });
    copyFileSync(join(folder, path), join(keepIn, path));
    const text = textOf(plainFile(readFileSync(join(keepIn, path))));
    return { path, text: clip(text, MAX_TEXT_LENGTH / shown.length) || `[${size} bytes, no text]` };
  });
}
