import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { sha256 } from "../../system/hash.ts";
import { type GitPlace, git, gitList } from "../git.ts";
import { SUBMODULE_MODE } from "../history.ts";
import { below, isUnder } from "../paths.ts";
import { stageAll } from "../staging.ts";
import type { DependencySite } from "./site.ts";
import type { Submodule } from "./state.ts";
import { removeUntracked } from "./untracked.ts";

/** Records every submodule that the person has checked out, each one before those that it holds. */
export function captureSubmodules(site: DependencySite): Promise<Submodule[]> {
  return captureBelow(site, "", site.worktree, site.base);
}

/** Puts back the submodules that the worktree's commit still has, sparing `kept`, and returns their paths. */
export async function restoreSubmodules(
  site: DependencySite,
  submodules: readonly Submodule[],
  kept: readonly string[],
): Promise<string[]> {
  if (submodules.length === 0) return [];
  const pathspecs = submodules.map(({ path }) => `:(literal)${path}`);
  const linked = gitlinks(await gitList(site.worktree, ["ls-files", "--stage", "-z", "--", ...pathspecs]));
  const present = submodules.filter(({ path }) => isUnder(linked, path));
  for (const submodule of present) await restore(site, submodule, kept);
  return present.map(({ path }) => path);
}

async function captureBelow(site: DependencySite, folder: string, place: GitPlace, tree: string): Promise<Submodule[]> {
  const found: Submodule[] = [];
  // With -d, git lists folders and submodules but no files.
  for (const name of gitlinks(await gitList(place, ["ls-tree", "-r", "-d", "-z", tree]))) {
    const path = posix.join(folder, name);
    if (!existsSync(join(site.source.cwd, path, ".git"))) continue;
    const submodule = await capture(site, path);
    found.push(submodule, ...(await captureBelow(site, path, { cwd: cloneOf(site, path) }, submodule.tree)));
  }
  return found;
}

/** Makes a clone that borrows the person's objects, and saves their files there as a tree. */
async function capture(site: DependencySite, path: string): Promise<Submodule> {
  const original = join(site.source.cwd, path);
  const clone = cloneOf(site, path);
  rmSync(clone, { recursive: true, force: true });
  await git({ cwd: site.stateFolder }, ["clone", "--quiet", "--bare", "--shared", "--origin=origin", original, clone]);
  // With no remote, nothing can be pushed into the person's repository.
  await git({ cwd: clone }, ["config", "--remove-section", "remote.origin"]);
  await git({ cwd: clone }, ["config", "core.bare", "false"]);

  // Their repository says what is ignored, while the index and the new objects go to the clone.
  const env = { GIT_INDEX_FILE: join(clone, "capture-index"), GIT_OBJECT_DIRECTORY: join(clone, "objects") };
  const reader = { cwd: original, env };
  const commit = await git(reader, ["rev-parse", "HEAD"]);
  await git(reader, ["read-tree", commit]);
  return { path, commit, tree: await stageAll(reader) };
}

async function restore(
  site: DependencySite,
  { path, commit, tree }: Submodule,
  kept: readonly string[],
): Promise<void> {
  const cwd = join(site.worktree.cwd, path);
  const clone = cloneOf(site, path);
  const index = join(clone, "pawl-index");
  mkdirSync(cwd, { recursive: true });
  for (const leftover of [join(cwd, ".git"), `${index}.lock`, join(clone, "index.lock")]) {
    rmSync(leftover, { recursive: true, force: true });
  }
  writeFileSync(join(cwd, ".git"), `gitdir: ${clone}\n`);

  // An index of our own knows the person's uncommitted files too, so that only what was changed is written again.
  const files = { cwd, env: { GIT_INDEX_FILE: index } };
  await git(files, ["read-tree", "--reset", "-u", tree]);
  await removeUntracked(files, below(path, kept));
  await git({ cwd }, ["reset", "--quiet", commit, "--"]);
}

function cloneOf(site: DependencySite, path: string): string {
  return join(site.stateFolder, `submodule-${sha256(path, 12)}`);
}

/** The paths of the submodules among the entries of a tree or an index. */
function gitlinks(entries: readonly string[]): string[] {
  return entries
    .filter((entry) => entry.startsWith(`${SUBMODULE_MODE} `))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
}
