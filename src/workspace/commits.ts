import { renameSync, rmSync } from "node:fs";
import { hasCode, PawlError } from "../system/errors.ts";
import { type Application, applyChanges, mergeChanges } from "./apply.ts";
import { type GitPlace, git, tryGit } from "./git.ts";
import { indexInfo, type Range, type TreeEdit } from "./history.ts";
import { commitAsPerson, requireIdentity, runAsPerson } from "./person.ts";
import type { PlannedCommit } from "./rebase.ts";
import { copyIndex, indexOf } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

/** The commit that the person is on, once it is clear that commits of theirs can be made on it. */
export async function personsHead({ project, origin }: Workspace): Promise<string> {
  const hint = "`pawl apply` alone brings the changes into your files.";
  if (origin.ownRepository) throw new PawlError("usage", `${project.root} was no repository when the run began.`, hint);
  const head = await runAsPerson(project.root, ["git", "rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"]);
  if (head === "") throw new PawlError("usage", "Your branch has no commit yet to build on.", hint);
  await requireIdentity(project.root);
  return head;
}

/**
 * Makes a commit on the person's own branch, and makes the same change in their index and files. What they have
 * staged or edited besides stays so. `ofCommit` is what the commit holds, and `ofFiles` what their files lack.
 */
export async function commitOnHead(
  workspace: Workspace,
  head: string,
  { tree, message }: PlannedCommit,
  { ofCommit, ofFiles }: Record<"ofCommit" | "ofFiles", Range>,
): Promise<Pick<Application, "conflicts"> & { commit?: string }> {
  const { history, source } = workspace;
  const { root } = workspace.project;
  for (const marker of ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"]) {
    if ((await tryGit(source, ["rev-parse", "--verify", "--quiet", marker])).code !== 0) continue;
    throw new PawlError("usage", "You are in the middle of a merge, pick or revert.", "Finish it, or use --branch.");
  }
  const staged = await mergeChanges(history, ofCommit, await runAsPerson(root, ["git", "write-tree"]));
  if (staged.conflicts.length > 0) return { conflicts: staged.conflicts };
  // First, because signing may fail.
  const commit = await commitAsPerson(root, tree, head, message);
  const { conflicts } = await applyChanges(workspace, ofFiles, () => moveHead(source, head, commit, staged.edits));
  return conflicts.length > 0 ? { conflicts } : { commit, conflicts };
}

/** Changes both HEAD and the index, or neither. As in `git commit`, the new index waits in the old one's lock. */
async function moveHead(source: GitPlace, from: string, to: string, edits: TreeEdit[]): Promise<void> {
  const index = await indexOf(source);
  const lock = `${index}.lock`;
  try {
    copyIndex(index, lock);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    throw new PawlError("surroundings", `Another git holds ${lock}.`, "Apply again when it has ended.");
  }
  try {
    const env = { GIT_INDEX_FILE: lock };
    await runAsPerson(source.cwd, ["git", "update-index", "-z", "--index-info"], indexInfo(edits, from.length), env);
    // Until then, git's plumbing takes the new entries for modified.
    await tryGit({ ...source, env }, ["update-index", "-q", "--refresh"]);
    await runAsPerson(source.cwd, ["git", "update-ref", "-m", "pawl apply --squash", "HEAD", to, from]).catch(
      async (error: unknown) => {
        // It may have been cut off in a hook that runs after the ref has moved.
        if ((await git(source, ["rev-parse", "HEAD"])) !== to) throw error;
      },
    );
    renameSync(lock, index);
  } catch (error) {
    for (const file of [`${lock}.lock`, lock]) rmSync(file, { force: true });
    throw error;
  }
}

/** Makes the commits on a new branch from `head`, and returns the last. No branch that exists is ever moved. */
export async function commitOnBranch(
  { project: { root }, history }: Workspace,
  head: string,
  commits: PlannedCommit[],
  name: string,
): Promise<string> {
  const ref = `refs/heads/${name}`;
  if (/^(-|HEAD$)/.test(name) || (await tryGit(history.place, ["check-ref-format", ref])).code !== 0) {
    throw new PawlError("usage", `git does not take "${name}" for a branch's name.`);
  }
  const existing = await history.resolve(ref);
  if (existing) {
    // Made by this same command, whose push may have failed.
    const start = await history.resolve(`${ref}~${commits.length}`);
    const tree = await history.resolve(`${ref}^{tree}`);
    if (start === head && tree === commits.at(-1)?.tree) return existing;
    throw new PawlError("usage", `The branch ${name} exists already.`, "Name another with --branch.");
  }
  let tip = head;
  for (const { tree, message } of commits) tip = await commitAsPerson(root, tree, tip, message);
  await runAsPerson(root, ["git", "branch", "--no-track", name, tip]);
  return tip;
}
