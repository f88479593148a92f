import { PawlError } from "../system/errors.ts";
import { shellWord } from "../system/shell.ts";
import { planHeadMove } from "./commits.ts";
import { git, tryGit } from "./git.ts";
import type { Workspace } from "./workspace.ts";

/** How commits that `pawl apply` has made are taken back. None is planned where the person has done that already. */
export interface RefChange {
  /** With what they have staged. */
  conflicts: string[];
  isPushed: boolean;
  make(): Promise<void>;
}

/** Takes a commit off the person's branch, if it is still the last there and nobody else can have it. */
export async function planUncommit(
  workspace: Workspace,
  parent: string,
  commit: string,
): Promise<RefChange | undefined> {
  const head = await git(workspace.source, ["rev-parse", "HEAD"]);
  if (head === parent) return undefined;
  const short = commit.slice(0, 10);
  const hint = `\`git revert ${short}\` takes it back.`;
  if (head !== commit)
    throw new PawlError("usage", `You are no longer on commit ${short}, so nothing was undone.`, hint);
  if (await isPushed(workspace, commit)) {
    throw new PawlError("usage", `Commit ${short} has been pushed, so nothing was undone.`, hint);
  }
  return { ...(await planHeadMove(workspace, { from: commit, to: parent }, "pawl apply --undo")), isPushed: false };
}

/** Deletes a branch here, if it is as it was made. */
export async function planBranchRemoval(
  workspace: Workspace,
  name: string,
  tip: string,
): Promise<RefChange | undefined> {
  const { history } = workspace;
  const now = await history.resolve(`refs/heads/${name}`);
  if (!now) return undefined;
  if (now !== tip) {
    const hint = `\`git branch -D ${shellWord(name)}\` deletes it all the same.`;
    throw new PawlError("usage", `The branch ${name} has changed since, so nothing was undone.`, hint);
  }
  if (await workspace.isBranchCheckedOut(name)) {
    throw new PawlError("usage", `You have the branch ${name} checked out.`, "Switch to another, and undo again.");
  }
  const make = async (): Promise<void> => void (await git(workspace.source, ["branch", "-D", name]));
  return { conflicts: [], isPushed: await isPushed(workspace, tip), make };
}

async function isPushed({ history }: Workspace, commit: string): Promise<boolean> {
  const { stdout } = await tryGit(history.place, ["for-each-ref", "--count=1", "--contains", commit, "refs/remotes"]);
  return stdout.length > 0;
}
