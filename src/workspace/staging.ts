import { constants, copyFileSync, statSync, utimesSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, PawlError } from "../system/errors.ts";
import { retry } from "../system/retry.ts";
import { type GitPlace, git, tryGit } from "./git.ts";
import type { History } from "./history.ts";

const STAGING_TRIES = 5;

/**
 * Git streams a file above this size into a pack, which fails beside a batch of loose objects (`core.fsyncMethod`) and
 * leaves the pack behind. On Windows it takes no higher number.
 */
const NO_STREAMING = `core.bigFileThreshold=${process.platform === "win32" ? "4095m" : "1048576g"}`;

/** Puts every file that is not ignored into the index of `place`, and returns their tree. */
export async function stageAll(place: GitPlace, options: string[] = []): Promise<string> {
  const adding = { ...place, settings: [...(place.settings ?? []), NO_STREAMING] };
  // Git gives up when a file that it has listed is gone, such as an editor's or another run's temporary one.
  const pauseMs = (error: unknown, failures: number): number | undefined =>
    failures < STAGING_TRIES && /fatal: unable to stat .*No such file/.test(messageOf(error)) ? 0 : undefined;
  await retry(() => addAll(adding, options), { pauseMs });
  return git(place, ["write-tree"]);
}

async function addAll(place: GitPlace, options: string[]): Promise<void> {
  // Exit code 1 means that some path cannot be held by git, such as a repository with no commit. The rest can.
  const { code, stderr } = await tryGit(place, ["add", "--all", "--ignore-errors", ...options]);
  if (code !== 0 && (code !== 1 || /No space left|quota|Read-only|insufficient permission/i.test(stderr))) {
    throw new PawlError("surroundings", `git add failed in ${place.cwd}: ${stderr.trim()}`);
  }
}

/** Runs `use` with the person's files as they are now, staged in an index of our own. Theirs is only read. */
export function withPersonsFiles<Result>(
  history: History,
  source: GitPlace,
  use: (tree: string, staged: GitPlace) => Promise<Result>,
): Promise<Result> {
  return history.withIndex(async (env) => {
    // Their index knows which ignored files are tracked all the same, and which files need not be read again.
    copyIndex(await indexOf(source), env.GIT_INDEX_FILE);
    const staged = { ...source, env: { ...source.env, ...env } };
    return use(await stageAll(staged), staged);
  });
}

/** The path of the index that git uses in this place. */
export async function indexOf(place: GitPlace): Promise<string> {
  return resolve(place.cwd, await git(place, ["rev-parse", "--git-path", "index"]));
}

/** To a new file. Keeps the index's time, by which git tells which of its entries it can trust. */
export function copyIndex(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  // Otherwise Node truncates the new file, which makes ext4 write it to the disk at once.
  copyFileSync(from, to, constants.COPYFILE_EXCL);
  utimesSync(to, stats.atime, stats.mtime);
}
