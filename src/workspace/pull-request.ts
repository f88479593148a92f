import which from "which";
import { messageOf, PawlError } from "../system/errors.ts";
import { gitSetting, runAsPerson } from "./person.ts";

/** Where a pull request goes. */
export interface Destination {
  root: string;
  remote: string;
  /** The branch to merge into; without one, gh takes the repository's default. */
  base: string | undefined;
}

/** Found before anything is made, so that a missing tool or remote leaves nothing behind. */
export async function findDestination(root: string): Promise<Destination> {
  const hint = "--branch makes the branch without opening a pull request.";
  if (!which.sync("gh", { nothrow: true })) {
    throw new PawlError("surroundings", "--pr needs GitHub's `gh`, which is not on the PATH.", hint);
  }
  const current = await runAsPerson(root, ["git", "branch", "--show-current"]);
  const ofCurrent = (key: string): Promise<string | undefined> => gitSetting(root, `branch.${current}.${key}`);
  const remotes = (await runAsPerson(root, ["git", "remote"])).split("\n").filter(Boolean);
  const choices = await Promise.all([
    ofCurrent("pushRemote"),
    gitSetting(root, "remote.pushDefault"),
    ofCurrent("remote"),
    "origin",
  ]);
  const remote = [...choices, remotes.length === 1 && remotes[0]].find((name) => name && remotes.includes(name));
  if (!remote) throw new PawlError("usage", "--pr needs a remote to push to, such as origin.", hint);
  return { root, remote, base: (await ofCurrent("merge"))?.replace("refs/heads/", "") };
}

/** Pushes one branch, and returns the address of its new pull request. */
export async function openPullRequest(
  { root, remote, base }: Destination,
  branch: string,
  { title, body }: { title: string; body: string },
): Promise<string> {
  const ref = `refs/heads/${branch}`;
  // An empty lease holds only while the remote has no such branch, so none of somebody else's is moved.
  const push = ["git", "push", "--set-upstream", "--no-follow-tags", `--force-with-lease=${ref}:`, remote];
  const create = ["gh", "pr", "create", "--head", branch, ...(base ? ["--base", base] : [])];
  try {
    await runAsPerson(root, [...push, `${ref}:${ref}`]);
    const printed = await runAsPerson(root, [...create, "--title", title, "--body-file", "-"], body);
    return printed.slice(printed.lastIndexOf("\n") + 1);
  } catch (error) {
    const hint = `The branch ${branch} is made, and the same command goes on from there.`;
    throw new PawlError("surroundings", messageOf(error), hint);
  }
}
