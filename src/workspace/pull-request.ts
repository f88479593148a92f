import { existsSync } from "node:fs";
import { resolve } from "node:path";
import which from "which";
import { messageOf, PawlError } from "../system/errors.ts";
import { count, oneLine } from "../system/text.ts";
import { git, gitList } from "./git.ts";
import { gh, requireGh } from "./github/gh.ts";
import { gitAsPerson, runAsPerson } from "./person.ts";
import { findRoute, type Route } from "./remotes.ts";

/** Where a pull request goes. */
export interface Destination extends Route {
  root: string;
}

/** What a pull request is built on, whatever the person has checked out by the time that it is opened. */
export interface Footing {
  commit: string;
  /** Theirs, whose settings say where it goes. Empty on a detached HEAD. */
  branch: string;
}

/** A commit of the person's that the remote does not have. */
export interface Unpushed {
  commit: string;
  subject: string;
}

const MAX_UNPUSHED_NAMED = 20;

/** Found before anything is made, so that a missing tool or remote leaves nothing behind. */
export async function findDestination(root: string, branch?: string): Promise<Destination> {
  const hint = "`pawl apply --branch` makes the branch without opening a pull request.";
  requireGh("--pr", hint);
  const route = await findRoute(root, branch);
  if (!route) throw new PawlError("usage", "--pr needs a remote to push to, such as origin.", hint);
  return { root, ...route };
}

/** Those that a push of `head` makes public, newest first, going by what was last fetched. */
export async function unpushedCommits(destination: Destination, head: string): Promise<Unpushed[]> {
  const log = ["log", "-z", "--no-show-signature", "--format=%H%s", ...beyondRemotes(destination, head)];
  const entries = await gitList({ cwd: destination.root }, log);
  return entries.map((entry) => ({ commit: entry.slice(0, head.length), subject: entry.slice(head.length) }));
}

/** The newest commit on the way to `head` that is pushed already, if any is. */
export async function lastPushed(destination: Destination, head: string): Promise<string | undefined> {
  const list = ["rev-list", "--first-parent", "--parents", ...beyondRemotes(destination, head)];
  const oldestUnpushed = (await git({ cwd: destination.root }, list)).split("\n").at(-1);
  return oldestUnpushed ? oldestUnpushed.split(" ")[1] : head;
}

function beyondRemotes({ remote, target }: Destination, head: string): string[] {
  return [head, "--not", `--remotes=${remote.name}`, `--remotes=${target}`, "--"];
}

export function describeUnpushed({ remote }: Route, unpushed: readonly Unpushed[]): string {
  const lines = unpushed
    .slice(0, MAX_UNPUSHED_NAMED)
    .map(({ commit, subject }) => `  ${commit.slice(0, 7)} ${oneLine(subject)}`);
  if (unpushed.length > lines.length) lines.push(`  and ${unpushed.length - lines.length} more`);
  const heading = `The push takes along ${count(unpushed.length, "commit")} of yours that ${remote.name} does not have:`;
  return [heading, ...lines].join("\n");
}

/** Pushes one branch, and returns the address of its new pull request. */
export async function openPullRequest(
  { root, remote, fork, repository, base }: Destination,
  branch: string,
  { title, body }: { title: string; body: string },
): Promise<string> {
  const ref = `refs/heads/${branch}`;
  // An empty lease holds only while the remote has no such branch, so none of somebody else's is moved.
  const push = ["push", "--set-upstream", "--no-follow-tags", `--force-with-lease=${ref}:`, remote.name];
  const create = ["pr", "create", "--head", fork ? `${fork}:${branch}` : branch];
  if (repository) create.push("--repo", repository);
  if (base) create.push("--base", base);
  try {
    if (await usesLfs(root)) await runAsPerson(root, ["git", "lfs", "push", remote.name, ref]);
    await gitAsPerson(root, [...push, `${ref}:${ref}`]);
    const printed = await gh(root, [...create, "--title", title, "--body-file", "-"], body);
    return printed.slice(printed.lastIndexOf("\n") + 1);
  } catch (error) {
    // An earlier try got this far, and was cut off before it could say so.
    const existing = /a pull request for branch .* already exists:\n(http\S+)/.exec(messageOf(error))?.[1];
    if (existing) return existing;
    const hint = `The branch ${branch} is made, and the same command goes on from there.`;
    throw new PawlError("surroundings", messageOf(error), hint);
  }
}

/** Git LFS uploads from its `pre-push` hook, which in the sandbox has neither the objects nor the person's login. */
async function usesLfs(root: string): Promise<boolean> {
  const gitDir = resolve(root, await git({ cwd: root }, ["rev-parse", "--git-common-dir"]));
  return existsSync(resolve(gitDir, "lfs")) && which.sync("git-lfs", { nothrow: true }) !== null;
}
