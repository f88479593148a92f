import { constants, type Dirent, existsSync, lstatSync, mkdirSync, rmSync, type Stats, statSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, readlink, realpath, stat, symlink, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { MEGABYTE } from "../../system/files.ts";
import { gitList } from "../git.ts";
import { foldersAbove } from "../paths.ts";
import { holdsOwnLocation, movedPath, type Relocation, relocateText } from "./relocation.ts";
import type { DependencySite } from "./site.ts";

/** A link in the worktree that leads out of the project, as `npm link` makes. Both paths are absolute. */
export interface OutwardLink {
  path: string;
  target: string;
}

interface CopyJob {
  moves: Relocation[];
  signal: AbortSignal;
  outwardLinks: OutwardLink[];
}

/** Copies files and folders of the person's to the same places in the worktree, so that they work from there. */
export async function copyPaths(
  site: DependencySite,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<OutwardLink[]> {
  if (paths.length === 0) return [];
  const vacant = await makeRoom(site, paths);
  return (await Promise.all(vacant.map((path) => copyTree(site, path, signal)))).flat();
}

/**
 * Clears the way for copies of the person's paths, and returns those that can now be made.
 * A path is left alone if the person no longer has it, or if the commit has put something of its own there.
 */
async function makeRoom({ source, worktree }: DependencySite, paths: readonly string[]): Promise<string[]> {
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

/** The copy shares nothing that could be written through: where `path` is itself a link, its target is copied. */
async function copyTree(site: DependencySite, path: string, signal: AbortSignal): Promise<OutwardLink[]> {
  const from = await realpath(join(site.source.cwd, path));
  const to = join(site.worktree.cwd, path);
  const moves = [
    { from, to },
    { from: site.source.cwd, to: site.worktree.cwd },
  ];
  const job: CopyJob = { moves, signal, outwardLinks: [] };
  await copyEntry(await stat(from), from, to, job);
  return job.outwardLinks;
}

async function copyEntry(entry: Dirent | Stats, from: string, to: string, job: CopyJob): Promise<void> {
  if (entry.isDirectory()) return copyFolder(from, to, job);
  if (entry.isSymbolicLink()) return copyLink(from, to, job);
  if (!entry.isFile()) return;
  // Without EXCL, Node truncates each new file, which makes ext4 write it to the disk at once.
  await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (holdsOwnLocation(to)) await relocateFile(to, job.moves);
}

async function copyFolder(from: string, to: string, job: CopyJob): Promise<void> {
  job.signal.throwIfAborted();
  const [entries] = await Promise.all([readdir(from, { withFileTypes: true }), mkdir(to)]);
  const copy = (entry: Dirent): Promise<void> => copyEntry(entry, join(from, entry.name), join(to, entry.name), job);
  await Promise.all(entries.filter((entry) => !entry.isDirectory()).map(copy));
  // One folder at a time keeps memory flat. Python's bytecode holds the old paths, and is made again on demand.
  for (const entry of entries) if (entry.isDirectory() && entry.name !== "__pycache__") await copy(entry);
}

async function copyLink(from: string, to: string, job: CopyJob): Promise<void> {
  const written = await readlink(from);
  const target = resolve(dirname(from), written);
  const moved = movedPath(target, job.moves);
  const staysRelative = moved !== undefined && !isAbsolute(written);
  await symlink(staysRelative ? relative(dirname(to), moved) || "." : (moved ?? target), to, linkTypeFor(from));

  // A linked package's command leaves the project by way of the package's link.
  const end = await realpath(from).catch(() => target);
  if (movedPath(end, job.moves) === undefined) job.outwardLinks.push({ path: to, target: end });
}

/** Only Windows asks. There a junction is the one link that needs no privilege. */
export function linkTypeFor(target: string): "junction" | "file" {
  return existsSync(target) && statSync(target).isDirectory() ? "junction" : "file";
}

async function relocateFile(path: string, moves: readonly Relocation[]): Promise<void> {
  if ((await stat(path)).size > MEGABYTE) return;
  const text = await readFile(path, "utf8");
  // A path of another length would break a binary.
  if (text.includes("\0") || text.includes("\ufffd")) return;
  const relocated = relocateText(text, moves);
  if (relocated !== text) await writeFile(path, relocated);
}
