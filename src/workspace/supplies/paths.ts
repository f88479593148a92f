import { lstatSync } from "node:fs";
import { posix } from "node:path";
import { hasCode } from "../../system/errors.ts";

/** The folders that hold a relative path, nearest first. The last is the root, ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Whether a path is one of `roots` or lies below one. */
export function isCovered(path: string, roots: ReadonlySet<string>): boolean {
  return roots.has(path) || foldersAbove(path).some((folder) => roots.has(folder));
}

/** The paths that lie below none of the others. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !foldersAbove(path).some((folder) => all.has(folder)));
}

/** The paths that hold none of the others. */
export function innermost(paths: readonly string[]): string[] {
  const holders = new Set(paths.flatMap(foldersAbove));
  return paths.filter((path) => !holders.has(path));
}

/** Those of `paths` that lie below `folder`, as seen from there. */
export function below(folder: string, paths: readonly string[]): string[] {
  return paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1));
}

/** Changes whenever the file does: a program can set a file's mtime back, but not its ctime. */
export function stampFile(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.size}@${stats.ctimeMs}` : "";
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return "";
    throw error;
  }
}
