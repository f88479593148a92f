import { lstatSync, mkdtempSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listFolder } from "../system/files.ts";
import { git, gitBytes, tryGit } from "./git.ts";
import { type Change, type History, isRegularFile, type Range, type TreeEdit, type TreeEntry } from "./history.ts";
import { foldersAbove } from "./paths.ts";
import { withPersonsFiles } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

export interface Application {
  /** The paths that were written or deleted. None if there is a conflict. */
  changed: string[];
  conflicts: string[];
}

/** Merges what the run changed in a range into the person's files as they are now: all of it, or nothing. */
export function applyChanges({ history, source }: Workspace, range: Range): Promise<Application> {
  return withPersonsFiles(history, source, async (tree, staged) => {
    const { edits, conflicts } = await mergeChanges(history, range, tree, source.cwd);
    if (conflicts.length > 0) return { changed: [], conflicts };
    // Given both trees, git writes nothing if a file has changed since it was staged a moment ago.
    if (edits.length > 0) await git(staged, ["read-tree", "-m", "-u", tree, await history.editedTree(tree, edits)]);
    return { changed: edits.map(({ path }) => path), conflicts };
  });
}

/** The edits that make a range's changes on `tree`. `root` is the folder that they will be written to, if any. */
export async function mergeChanges(
  history: History,
  { from, to }: Range,
  tree: string,
  root?: string,
): Promise<{ edits: TreeEdit[]; conflicts: string[] }> {
  const theirFiles = await history.files(tree);
  const changes = await history.changes(from, to);
  const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  const isInTheWay = root === undefined ? obstaclesInTree(theirFiles.keys(), deleted) : obstaclesOnDisk(root, deleted);
  const edits: TreeEdit[] = [];
  const conflicts: string[] = [];
  for (const change of changes) {
    const theirs = theirFiles.get(change.path);
    if (isSame(theirs, change.after)) continue;
    const edit = !theirs && isInTheWay(change.path) ? undefined : await mergeFile(history, change, theirs);
    if (!edit) conflicts.push(change.path);
    else if (!isSame(theirs, edit.entry)) edits.push(edit);
  }
  return { edits, conflicts };
}

/** None on a conflict. */
async function mergeFile(
  history: History,
  { path, before, after }: Change,
  theirs?: TreeEntry,
): Promise<TreeEdit | undefined> {
  if (isSame(theirs, before)) return { path, entry: after };
  if (!theirs || !before || !after || ![theirs, before, after].every(isRegularFile)) {
    return undefined;
  }
  const folder = mkdtempSync(join(tmpdir(), "pawl-merge-"));
  try {
    for (const [name, { id }] of Object.entries({ theirs, before, after })) {
      writeFileSync(join(folder, name), await gitBytes(history.place, ["cat-file", "blob", id]));
    }
    const { code, stdout } = await tryGit({ cwd: folder }, ["merge-file", "--stdout", "theirs", "before", "after"]);
    if (code !== 0) return undefined;
    return { path, entry: await history.store(stdout, after.mode === before.mode ? theirs.mode : after.mode) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Tells whether a new file would need a folder where a file stays, or the reverse. */
function obstaclesInTree(files: Iterable<string>, deleted: ReadonlySet<string>): (path: string) => boolean {
  const staying = new Set([...files].filter((path) => !deleted.has(path)));
  const folders = new Set([...staying].flatMap(foldersAbove));
  return (path) => folders.has(path) || foldersAbove(path).some((folder) => staying.has(folder));
}

/** The same, counting files that git does not know of: it would write over an ignored one without a word. */
function obstaclesOnDisk(root: string, deleted: ReadonlySet<string>): (path: string) => boolean {
  const statsOf = (path: string): Stats | undefined => lstatSync(join(root, path), { throwIfNoEntry: false });
  const stays = (path: string): boolean => {
    const stats = statsOf(path);
    if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(path);
    return listFolder(join(root, path)).some((name) => stays(`${path}/${name}`));
  };
  return (path) => {
    const outermostFirst = foldersAbove(path).slice(0, -1).reverse();
    return stays(outermostFirst.find((folder) => !statsOf(folder)?.isDirectory()) ?? path);
  };
}

function isSame(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}
