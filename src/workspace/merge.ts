import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../system/errors.ts";
import { temporaryFolder } from "../system/scratch.ts";
import { fieldsOf, tryGit } from "./git.ts";
import type { History, Snapshot } from "./history.ts";
import { editsUndoing } from "./history.ts";

/** Two lines of work as one commit. Where they conflict, the file is as it was in the first. */
export interface Merge extends Snapshot {
  conflicts: string[];
}

const MARKER = /^(<{7}|>{7}) /gm;

/** Puts what `commit` changed since the two parted on top of `onto`, with no worktree and no conflict marker. */
export async function merge(history: History, onto: Snapshot, commit: string, message: string): Promise<Merge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto.commit, commit];
  const { code, stdout, stderr } = await tryGit(history.place, args);
  const [marked, ...conflicts] = fieldsOf(stdout).filter(Boolean);
  if (!marked || (code !== 0 && code !== 1)) {
    throw new PawlError(
      "surroundings",
      `git merge-tree failed: ${stderr.trim()}`,
      "Building in parallel needs git 2.38.",
    );
  }
  const tree =
    conflicts.length > 0
      ? await history.editedTree(marked, await history.editsRestoring(onto.commit, conflicts))
      : marked;
  return { ...(tree === onto.tree ? onto : await history.commit(tree, onto.commit, message)), conflicts };
}

/** What `commit` adds to `onto`, as one commit on it; `onto` itself if that is nothing. None if the two conflict. */
export async function transplant(
  history: History,
  commit: string,
  onto: Snapshot,
  message: string,
): Promise<Snapshot | undefined> {
  const base = (await tryGit(history.place, ["merge-base", onto.commit, commit])).stdout.toString().trim();
  if (base === commit) return onto;
  // Where `onto` has not moved on, no merge is needed, and so no git as recent as that takes.
  const tree = base === onto.commit ? await history.resolve(`${commit}^{tree}`) : undefined;
  if (tree) return tree === onto.tree ? onto : history.commit(tree, onto.commit, message);
  const merged = await merge(history, onto, commit, message).catch(() => undefined);
  return merged?.conflicts.length === 0 ? { commit: merged.commit, tree: merged.tree } : undefined;
}

/** `work`, a child of `parent`, without its changes to files in which it leaves conflict markers. */
export async function withoutMarkers(history: History, parent: Snapshot, work: Snapshot): Promise<Merge> {
  const changes = await history.withTexts(await history.changes(parent.commit, work.commit));
  const markersIn = (text = ""): number => text.match(MARKER)?.length ?? 0;
  const marked = changes.filter(({ original, edited }) => markersIn(edited) > markersIn(original));
  const { commit, tree } = marked.length > 0 ? await history.amend(work, parent, editsUndoing(marked)) : work;
  return { commit, tree, conflicts: marked.map(({ path }) => path) };
}

/** `theirs` with the change from `before` to `after` made in it. None on a conflict. */
export async function mergeContents(sides: Record<"theirs" | "before" | "after", Buffer>): Promise<Buffer | undefined> {
  const { path: cwd, remove } = temporaryFolder();
  try {
    for (const [name, content] of Object.entries(sides)) writeFileSync(join(cwd, name), content);
    const { code, stdout } = await tryGit({ cwd }, ["merge-file", "--stdout", "theirs", "before", "after"]);
    return code === 0 ? stdout : undefined;
  } finally {
    remove();
  }
}
