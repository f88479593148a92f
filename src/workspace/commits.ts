import { renameSync, rmSync } from "node:fs";
import { hasCode, PawlError } from "../system/errors.ts";
import { mergeChanges } from "./apply.ts";
import { type GitPlace, git, resolveIn, tryGit } from "./git.ts";
import { indexInfo, type TreeEdit } from "./history.ts";
import { indexFlagsOf, setIndexFlags } from "./index-flags.ts";
import { commitAsPerson, gitAsPerson } from "./person.ts";
import type { PlannedCommit } from "./rebase.ts";
import { copyIndex, indexOf } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

/** The commit that the person is on. None if their branch has none yet. */
export async function personsHead(root: string): Promise<string | undefined> {
  return (await gitAsPerson(root, ["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"])) || undefined;
}

/** `from` is none for a branch's first commit. */
interface HeadMove {
  from: string | undefined;
  to: string;
}

/**
 * Plans to move the person's branch from one commit to another, and to make the same change in their index. What they
 * have staged besides stays so. `reason` is for the reflog.
 */
export async function planHeadMove(
  { history, source }: Workspace,
  move: HeadMove,
  reason: string,
): Promise<{ conflicts: string[]; make(): Promise<void> }> {
  for (const marker of ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"]) {
    if (!(await resolveIn(source, marker))) continue;
    throw new PawlError("usage", "You are in the middle of a merge, pick or revert.", "Finish it, or use --branch.");
  }
  const range = { ...move, from: move.from ?? (await history.emptyTree()) };
  const { edits, conflicts } = await mergeChanges(history, range, await git(source, ["write-tree"]));
  return { conflicts, make: () => moveHead(source, move, edits, reason) };
}

/** Changes both HEAD and the index, or neither. As in `git commit`, the new index waits in the old one's lock. */
async function moveHead(
  source: GitPlace,
  { from = "", to }: HeadMove,
  edits: TreeEdit[],
  reason: string,
): Promise<void> {
  const index = await indexOf(source);
  const lock = `${index}.lock`;
  try {
    copyIndex(index, lock);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    throw new PawlError("surroundings", `Another git holds ${lock}.`, "Apply again when it has ended.");
  }
  try {
    const locked = { ...source, env: { GIT_INDEX_FILE: lock } };
    const staying = edits.flatMap(({ path, entry }) => (entry ? path : []));
    // A new entry has no flags, and edits that were hidden would go into the person's next commit.
    const flags = await indexFlagsOf(locked, staying);
    await git(locked, ["update-index", "-z", "--index-info"], indexInfo(edits, to.length));
    await setIndexFlags(locked, flags, true);
    // Until then, git's plumbing takes the new entries for modified.
    await tryGit(locked, ["update-index", "-q", "--refresh"]);
    await gitAsPerson(source.cwd, ["update-ref", "-m", reason, "HEAD", to, from]).catch(async (error: unknown) => {
      // It may have been cut off after the ref had moved.
      if ((await personsHead(source.cwd)) !== to) throw error;
    });
    renameSync(lock, index);
  } catch (error) {
    for (const file of [`${lock}.lock`, lock]) rmSync(file, { force: true });
    throw error;
  }
}

/** Makes the commits, one upon the other from `head`, and returns the last. No ref moves. */
export async function commitAll(root: string, head: string, commits: readonly PlannedCommit[]): Promise<string> {
  let tip = head;
  for (const { tree, message } of commits) tip = await commitAsPerson(root, tree, tip, message);
  return tip;
}

export async function requireBranchName({ history }: Workspace, name: string): Promise<void> {
  const { code } = await tryGit(history.place, ["check-ref-format", `refs/heads/${name}`]);
  if (code === 0 && !/^(-|HEAD$)/.test(name)) return;
  throw new PawlError("usage", `git does not take "${name}" for a branch's name.`);
}

/**
 * The tip of the branch, if it holds these commits already: the same command has made it, and its push may have failed.
 * Any other branch of that name is refused, as none that exists is ever moved.
 */
export async function findOwnBranch(
  { history }: Workspace,
  name: string,
  head: string,
  commits: readonly PlannedCommit[],
): Promise<string | undefined> {
  const tip = await history.resolve(`refs/heads/${name}`);
  if (!tip) return undefined;
  const start = await history.resolve(`${tip}~${commits.length}`);
  if (start === head && (await history.resolve(`${tip}^{tree}`)) === commits.at(-1)?.tree) return tip;
  throw new PawlError("usage", `The branch ${name} exists already.`, "Name another with --branch.");
}
