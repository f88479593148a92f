import { posix } from "node:path";

/** The folders that hold a relative path, nearest first. The last is the root, ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Whether a path is one of `roots` or lies below one. The empty path is the project's root. */
export function isUnder(roots: readonly string[], path: string): boolean {
  return roots.some((root) => root === "" || path === root || path.startsWith(`${root}/`));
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
