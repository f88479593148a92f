import { existsSync, lstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { encodeNames } from "../../system/file-names.ts";
import { gitList } from "../git.ts";
import { foldersAbove } from "../paths.ts";
import type { DependencySite } from "./site.ts";
import { giveBack, recordSeals, type Seals, takeSpare } from "./spares.ts";
import { exactRealPathOf, type OutwardLink, type SyncJob, syncTree } from "./sync-tree.ts";

/** Copies files and folders of the person's to the same places in the worktree, so that they work from there. */
export async function copyPaths(site: DependencySite, paths: readonly string[], signal: AbortSignal): Promise<void> {
  const vacant = await makeRoom(site, paths);
  await Promise.all(vacant.map((path) => copyTree(site, path, new Map(), signal)));
}

/** The same, from a spare copy where there is one. Resolves to the links in them that lead out of the project. */
export async function copyDependencies(
  site: DependencySite,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<OutwardLink[]> {
  async function copy(path: string): Promise<OutwardLink[]> {
    const isFolder = statSync(encodeNames(join(site.source.cwd, path))).isDirectory();
    const { seals, outwardLinks } = await copyTree(site, path, isFolder ? takeSpare(site, path) : new Map(), signal);
    if (isFolder) recordSeals(site, path, seals);
    return outwardLinks;
  }
  return (await Promise.all((await makeRoom(site, paths)).map(copy))).flat();
}

/** Takes the copies that `copyDependencies` made out of the worktree, as spares. */
export function releaseDependencies(site: DependencySite, paths: readonly string[]): void {
  const { cwd } = site.worktree;
  const isRealFolder = (path: string): boolean | undefined =>
    liesInPlainFolders(cwd, path) && lstatSync(encodeNames(join(cwd, path)), { throwIfNoEntry: false })?.isDirectory();
  for (const path of paths.filter(isRealFolder)) giveBack(site, path);
}

/**
 * Clears the way for copies of the person's paths, and returns those that can now be made.
 * A path is left alone if the person no longer has it, or if the commit has put something of its own there.
 */
async function makeRoom({ source, worktree }: DependencySite, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const tracked = await gitList(worktree, ["ls-files", "-z"]);
  const taken = new Set(tracked.flatMap((path) => [path, ...foldersAbove(path)]));
  const vacant = paths.filter(
    (path) =>
      !taken.has(path) && existsSync(encodeNames(join(source.cwd, path))) && liesInPlainFolders(worktree.cwd, path),
  );
  for (const path of vacant.map((name) => join(worktree.cwd, name))) {
    rmSync(encodeNames(path), { recursive: true, force: true });
    mkdirSync(encodeNames(dirname(path)), { recursive: true });
  }
  return vacant;
}

/** A link on the way could lead anywhere, the person's own files included. */
function liesInPlainFolders(root: string, path: string): boolean {
  return foldersAbove(path)
    .reverse()
    .every((folder) => lstatSync(encodeNames(join(root, folder)), { throwIfNoEntry: false })?.isDirectory() ?? true);
}

/** The copy shares nothing that could be written through: where `path` is itself a link, its target is copied. */
async function copyTree(site: DependencySite, path: string, oldSeals: Seals, signal: AbortSignal): Promise<SyncJob> {
  const from = exactRealPathOf(join(site.source.cwd, path));
  const to = join(site.worktree.cwd, path);
  const moves = [
    { from, to },
    { from: site.source.cwd, to: site.worktree.cwd },
  ];
  const job: SyncJob = { from, to, moves, signal, oldSeals, seals: new Map(), outwardLinks: [] };
  await syncTree(job);
  return job;
}
