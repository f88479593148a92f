import { readdirSync } from "node:fs";
import { join } from "node:path";
import { decodeNames, encodeNames } from "../system/file-names.ts";
import { git, gitBytes } from "./git.ts";
import { type Change, type History, isRegularFile, type Range, type TreeEdit, type TreeEntry } from "./history.ts";
import { mergeContents } from "./merge.ts";
import { foldersAbove } from "./paths.ts";
import { withPersonsFiles } from "./staging.ts";
import { statsAt, undoOnFailure } from "./undo.ts";
import type { Workspace } from "./workspace.ts";

export interface Application {
  /** The paths that were written or deleted. None if there is a conflict. */
  changed: string[];
  conflicts: string[];
}

/**
 * Merges what the run changed in a range into the person's files as they are now: all of it, or nothing.
 * If `conclude` fails, which runs once they are written, they are put back too.
 */
export function applyChanges(
  { history, source }: Workspace,
  range: Range,
  conclude?: () => Promise<void>,
): Promise<Application> {
  return withPersonsFiles(history, source, async (tree, staged) => {
    const { edits, conflicts } = await mergeChanges(history, range, tree, source.cwd);
    if (conflicts.length > 0) return { changed: [], conflicts };
    const changed = edits.map(({ path }) => path);
    const edited = edits.length > 0 ? await history.editedTree(tree, edits) : undefined;
    await undoOnFailure(source.cwd, changed, async () => {
      // Given both trees, git writes nothing if a file has changed since it was staged a moment ago.
      if (edited) await git(staged, ["read-tree", "-m", "-u", tree, edited]);
      await conclude?.();
    });
    return { changed, conflicts };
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
  const read = ({ id }: TreeEntry): Promise<Buffer> => gitBytes(history.place, ["cat-file", "blob", id]);
  const merged = await mergeContents({
    theirs: await read(theirs),
    before: await read(before),
    after: await read(after),
  });
  return merged && { path, entry: await history.store(merged, after.mode === before.mode ? theirs.mode : after.mode) };
}

/** Tells whether a new file would need a folder where a file stays, or the reverse. */
function obstaclesInTree(files: Iterable<string>, deleted: ReadonlySet<string>): (path: string) => boolean {
  const staying = new Set([...files].filter((path) => !deleted.has(path)));
  const folders = new Set([...staying].flatMap(foldersAbove));
  return (path) => folders.has(path) || foldersAbove(path).some((folder) => staying.has(folder));
}

/** The same, counting files that git does not know of: it would write over an ignored one without a word. */
function obstaclesOnDisk(root: string, deleted: ReadonlySet<string>): (path: string) => boolean {
  const stays = (path: string): boolean => {
    const stats = statsAt(root, path);
    if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(path);
    return readdirSync(encodeNames(join(root, path)), "buffer").some((name) => stays(`${path}/${decodeNames(name)}`));
  };
  return (path) => {
    const outermostFirst = foldersAbove(path).slice(0, -1).reverse();
    return stays(outermostFirst.find((folder) => !statsAt(root, folder)?.isDirectory()) ?? path);
  };
}

function isSame(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}
