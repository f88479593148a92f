import { existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitList } from "../git.ts";
import { foldersAbove } from "./paths.ts";
import type { SupplySite } from "./site.ts";

/**
 * Clears the way for copies of the person's paths, and returns those that can now be made.
 * A path is left alone if the person no longer has it, or if the commit has put something of its own there.
 */
export async function makeRoom({ source, worktree }: SupplySite, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const tracked = await gitList(worktree, ["ls-files", "-z"]);
  const taken = new Set(tracked.flatMap((path) => [path, ...foldersAbove(path)]));
  const vacant = paths.filter(
    (path) => !taken.has(path) && existsSync(join(source.cwd, path)) && liesInPlainFolders(worktree.cwd, path),
  );
  for (const path of vacant.map((name) => join(worktree.cwd, name))) {
    rmSync(path, { recursive: true, force: true });
    mkdirSync(dirname(path), { recursive: true });
  }
  return vacant;
}

/** A link on the way could lead anywhere, the person's own files included. */
function liesInPlainFolders(root: string, path: string): boolean {
  return foldersAbove(path)
    .reverse()
    .every((folder) => lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() ?? true);
}
