import { renameSync, rmSync } from "node:fs";
import { hasCode, PawlError } from "../system/errors.ts";
import { mergeChanges } from "./apply.ts";
import { type GitPlace, git, tryGit } from "./git.ts";
import { indexInfo, type Range, type TreeEdit } from "./history.ts";
import { indexFlagsOf, setIndexFlags } from "./index-flags.ts";
import { commitAsPerson, gitAsPerson, requireIdentity } from "./person.ts";
import type { PlannedCommit } from "./rebase.ts";
import { copyIndex, indexOf } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

/** The commit that the person is on, once it is clear that commits of theirs can be made on it. */
export async function personsHead({ project, origin }: Workspace): Promise<string> {
  const hint = "`pawl apply` alone brings the changes into your files.";
  if (origin.ownRepository) throw new PawlError("usage", `${project.root} was no repository when the run began.`, hint);
  const head = await gitAsPerson(project.root, ["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"]);
  if (head === "") throw new PawlError("usage", "Your branch has no commit yet to build on.", hint);
  await requireIdentity(project.root);
  return head;
}

/**
 * Plans to move the person's branch from one commit to another, and to make the same change in their index. What they
 * have staged besides stays so. `reason` is for the reflog.
 */
export async function planHeadMove(
  { history, source }: Workspace,
  move: Range,
  reason: string,
): Promise<{ conflicts: string[]; make(): Promise<void> }> {
  for (const marker of ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"]) {
    if ((await tryGit(source, ["rev-parse", "--verify", "--quiet", marker])).code !== 0) continue;
    throw new PawlError("usage", "You are in the middle of a merge, pick or revert.", "Finish it, or use --branch.");
  }
  const { edits, conflicts } = await mergeChanges(history, move, await git(source, ["write-tree"]));
  return { conflicts, make: () => moveHead(source, move, edits, reason) };
}

/** Changes both HEAD and the index, or neither. As in `git commit`, the new index waits in the old one's lock. */
async function moveHead(source: GitPlace, { from, to }: Range, edits: TreeEdit[], reason: string): Promise<void> {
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
    await git(locked, ["update-index", "-z", "--index-info"], indexInfo(edits, from.length));
    await setIndexFlags(locked, flags, true);
    // Until then, git's plumbing takes the new entries for modified.
    await tryGit(locked, ["update-index", "-q", "--refresh"]);
    await gitAsPerson(source.cwd, ["update-ref", "-m", reason, "HEAD", to, from]).catch(async (error: unknown) => {
      // It may have been cut off after the ref had moved.
      if ((await git(source, ["rev-parse", "HEAD"])) !== to) throw error;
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
