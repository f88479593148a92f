import { constants, copyFileSync, statSync, utimesSync } from "node:fs";
import { resolve } from "node:path";
import { PawlError } from "../system/errors.ts";
import { type GitPlace, git, tryGit } from "./git.ts";
import type { History } from "./history.ts";

const STAGING_TRIES = 5;

/** Puts every file that is not ignored into the index of `place`, and returns their tree. */
export async function stageAll(place: GitPlace, tries = STAGING_TRIES): Promise<string> {
  // Exit code 1 means that some path cannot be held by git, such as a repository with no commit. The rest can.
  const { code, stderr } = await tryGit(place, ["add", "--all", "--ignore-errors"]);
  // Git gives up when a file that it has listed is gone, such as an editor's or another run's temporary one.
  if (tries > 1 && /^fatal: unable to stat .*No such file/m.test(stderr)) return stageAll(place, tries - 1);
  if (code !== 0 && (code !== 1 || /No space left|quota|Read-only|insufficient permission/i.test(stderr))) {
    throw new PawlError("surroundings", `git add failed in ${place.cwd}: ${stderr.trim()}`);
  }
  return git(place, ["write-tree"]);
}

/** Runs `use` with the person's files as they are now, staged in an index of our own. Theirs is only read. */
export function withPersonsFiles<Result>(
  history: History,
  source: GitPlace,
  use: (tree: string, staged: GitPlace) => Promise<Result>,
): Promise<Result> {
  return history.withIndex(async (env) => {
    // Their index knows which ignored files are tracked all the same, and which files need not be read again.
    copyIndex(resolve(source.cwd, await git(source, ["rev-parse", "--git-path", "index"])), env.GIT_INDEX_FILE);
    const staged = { ...source, env: { ...source.env, ...env } };
    return use(await stageAll(staged), staged);
  });
}

/** To a new file. Keeps the index's time, by which git tells which of its entries it can trust. */
export function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  // Otherwise Node truncates the new file, which makes ext4 write it to the disk at once.
  copyFileSync(from, to, constants.COPYFILE_EXCL);
  utimesSync(to, stats.atime, stats.mtime);
}
