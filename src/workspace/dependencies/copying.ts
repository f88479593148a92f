import { constants, type Dirent, existsSync, lstatSync, mkdirSync, rmSync, type Stats, statSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, readlink, realpath, stat, symlink, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { decodeNames, encodeNames } from "../../system/file-names.ts";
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
async function copyTree(site: DependencySite, path: string, signal: AbortSignal): Promise<OutwardLink[]> {
  const from = await realPathOf(join(site.source.cwd, path));
  const to = join(site.worktree.cwd, path);
  const moves = [
    { from, to },
    { from: site.source.cwd, to: site.worktree.cwd },
  ];
  const job: CopyJob = { moves, signal, outwardLinks: [] };
  await copyEntry(await stat(encodeNames(from)), from, to, job);
  return job.outwardLinks;
}

async function copyEntry(entry: Dirent<Buffer> | Stats, from: string, to: string, job: CopyJob): Promise<void> {
  if (entry.isDirectory()) return copyFolder(from, to, job);
  if (entry.isSymbolicLink()) return copyLink(from, to, job);
  if (!entry.isFile()) return;
  // Without EXCL, Node truncates each new file, which makes ext4 write it to the disk at once.
  await copyFile(encodeNames(from), encodeNames(to), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (holdsOwnLocation(to)) await relocateFile(encodeNames(to), job.moves);
}

async function copyFolder(from: string, to: string, job: CopyJob): Promise<void> {
  job.signal.throwIfAborted();
  const listing = readdir(encodeNames(from), { withFileTypes: true, encoding: "buffer" });
  const [entries] = await Promise.all([listing, mkdir(encodeNames(to))]);
  const copy = (entry: Dirent<Buffer>): Promise<void> => {
    const name = decodeNames(entry.name);
    return copyEntry(entry, join(from, name), join(to, name), job);
  };
  await Promise.all(entries.filter((entry) => !entry.isDirectory()).map(copy));
  // One folder at a time keeps memory flat. Python's bytecode holds the old paths, and is made again on demand.
  for (const entry of entries) if (entry.isDirectory() && String(entry.name) !== "__pycache__") await copy(entry);
}

async function copyLink(from: string, to: string, job: CopyJob): Promise<void> {
  const written = decodeNames(await readlink(encodeNames(from), "buffer"));
  const target = resolve(dirname(from), written);
  const moved = movedPath(target, job.moves);
  const staysRelative = moved !== undefined && !isAbsolute(written);
  const content = staysRelative ? relative(dirname(to), moved) || "." : (moved ?? target);
  await symlink(encodeNames(content), encodeNames(to), linkTypeFor(from));

  // A linked package's command leaves the project by way of the package's link.
  const end = await realPathOf(from).catch(() => target);
  if (movedPath(end, job.moves) === undefined) job.outwardLinks.push({ path: to, target: end });
}

async function realPathOf(path: string): Promise<string> {
  return decodeNames(await realpath(encodeNames(path), "buffer"));
}

/** Only Windows asks. There a junction is the one link that needs no privilege. */
export function linkTypeFor(target: string): "junction" | "file" {
  return existsSync(target) && statSync(target).isDirectory() ? "junction" : "file";
}

async function relocateFile(path: Buffer, moves: readonly Relocation[]): Promise<void> {
  if ((await stat(path)).size > MEGABYTE) return;
  const text = await readFile(path, "utf8");
  // A path of another length would break a binary.
  if (text.includes("\0") || text.includes("\ufffd")) return;
  const relocated = relocateText(text, moves);
  if (relocated !== text) await writeFile(path, relocated);
}
