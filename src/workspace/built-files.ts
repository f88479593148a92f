import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { NEVER_COMMITTED } from "./dependencies/untracked.ts";

const CACHE_NAMES = new Set(NEVER_COMMITTED.map((pattern) => pattern.replace(/\/$/, "")));

/** Each file and folder at or below `paths`, with a stamp that any write to a file changes. Caches are left out. */
export function stampsOf(root: string, paths: readonly string[], skipped: readonly string[]): Map<string, string> {
  const stamps = new Map<string, string>();
  // The queue grows while it is read.
  const queue = [...paths];
  for (const path of queue) {
    if (skipped.includes(path) || CACHE_NAMES.has(basename(path))) continue;
    const stats = lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false });
    if (!stats) continue;
    stamps.set(path, stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeNs}`);
    if (stats.isDirectory()) for (const name of readdirSync(join(root, path))) queue.push(`${path}/${name}`);
  }
  return stamps;
}
