import { PawlError } from "../system/errors.ts";
import { type Application, applyChanges, mergeChanges } from "./apply.ts";
import { tryGit } from "./git.ts";
import { indexInfo, type Range } from "./history.ts";
import { commitAsPerson, requireIdentity, runAsPerson } from "./person.ts";
import type { PlannedCommit } from "./rebase.ts";
import type { Workspace } from "./workspace.ts";

/** The commit that the person is on, once it is clear that commits of theirs can be made on it. */
export function personsHead({ project, origin }: Workspace): string {
  const hint = "`pawl apply` alone brings the changes into your files.";
  if (origin.ownRepository) throw new PawlError("usage", `${project.root} was no repository when the run began.`, hint);
  const head = runAsPerson(project.root, ["git", "rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"]);
  if (head === "") throw new PawlError("usage", "Your branch has no commit yet to build on.", hint);
  requireIdentity(project.root);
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
  const staged = await mergeChanges(history, ofCommit, runAsPerson(root, ["git", "write-tree"]));
  if (staged.conflicts.length > 0) return { conflicts: staged.conflicts };
  // First, because signing may fail.
  const commit = commitAsPerson(root, tree, head, message);
  const { conflicts } = await applyChanges(workspace, ofFiles);
  if (conflicts.length > 0) return { conflicts };

  runAsPerson(root, ["git", "update-index", "-z", "--index-info"], indexInfo(staged.edits, head.length));
  runAsPerson(root, ["git", "update-ref", "-m", "pawl apply --squash", "HEAD", commit, head]);
  // Until then, git's plumbing takes the new entries for modified.
  await tryGit(source, ["update-index", "-q", "--refresh"]);
  return { commit, conflicts };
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
  const tip = commits.reduce((parent, { tree, message }) => commitAsPerson(root, tree, parent, message), head);
  runAsPerson(root, ["git", "branch", "--no-track", name, tip]);
  return tip;
}
