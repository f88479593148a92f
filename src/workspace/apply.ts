import { chmodSync } from "node:fs";
import { type GitPlace, git, gitBytes } from "./git.ts";
import { type Change, type History, isRegularFile, type Range, type TreeEdit, type TreeEntry } from "./history.ts";
import { indexFlagsOf, setIndexFlags, updateIndex } from "./index-flags.ts";
import { mergeContents } from "./merge.ts";
import { fileAt, pathsIn, statsAt } from "./mirror.ts";
import { foldersAbove } from "./paths.ts";
import { withPersonsFiles } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

export interface Application {
  /** The paths that were written or deleted. None if there is a conflict. */
  changed: string[];
  deleted: string[];
  conflicts: string[];
}

/**
 * Merges what changed in each range into the person's files as they are now. If there is no conflict, `transact` is
 * given the paths and the function that writes them, and sees to it that a failure leaves them as they were.
 */
export function applyChanges(
  { history, source }: Workspace,
  ranges: readonly Range[],
  transact: (changed: string[], write: () => Promise<void>) => Promise<void>,
): Promise<Application> {
  return withPersonsFiles(history, source, async (visible, staged) => {
    const touched = await Promise.all(ranges.map(({ from, to }) => history.changes(from, to)));
    const tree = (await stageOverlooked(staged, touched.flat())) ?? visible;
    let edited = tree;
    for (const range of ranges) {
      const { edits, conflicts } = await mergeChanges(history, range, edited, source.cwd);
      if (conflicts.length > 0) return { changed: [], deleted: [], conflicts };
      if (edits.length > 0) edited = await history.editedTree(edited, edits);
    }
    const changes = await history.changes(tree, edited);
    const changed = changes.map(({ path }) => path);
    await transact(changed, async () => {
      // Given both trees, git writes nothing if a file has changed since it was staged a moment ago.
      const write = (): Promise<string> => git(staged, ["read-tree", "-m", "-u", tree, edited]);
      if (edited !== tree) await keepingModes(source.cwd, changed, write);
    });
    return { changed, deleted: changes.filter(({ after }) => !after).map(({ path }) => path), conflicts: [] };
  });
}

/** Stages those of the changed files whose edits git has been told to overlook. Resolves to the tree, if there are any. */
async function stageOverlooked(staged: GitPlace, changes: Change[]): Promise<string | undefined> {
  const flags = await indexFlagsOf(
    staged,
    changes.map(({ path }) => path),
  );
  // A file that a sparse checkout leaves out has not been deleted.
  flags["skip-worktree"] = flags["skip-worktree"].filter((path) => statsAt(staged.cwd, path));
  const paths = Object.values(flags).flat();
  if (paths.length === 0) return undefined;
  await setIndexFlags(staged, flags, false);
  await updateIndex(staged, "--remove", paths);
  return git(staged, ["write-tree"]);
}

/** Git makes each file anew, and knows only whether it is executable. A private one has to stay private. */
async function keepingModes(root: string, paths: string[], write: () => Promise<unknown>): Promise<void> {
  const before = paths.map((path) => ({ path, old: statsAt(root, path) }));
  await write();
  for (const { path, old } of before) {
    const now = statsAt(root, path);
    if (!old?.isFile() || !now?.isFile()) continue;
    const [was, is] = [old, now].map(({ mode }) => (mode & 0o100) !== 0);
    const runnable = is ? (old.mode & 0o444) >> 2 : 0;
    chmodSync(fileAt(root, path), was === is ? old.mode & 0o777 : (old.mode & 0o666) | runnable);
  }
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
    return pathsIn(root, path).some(stays);
  };
  return (path) => {
    const outermostFirst = foldersAbove(path).slice(0, -1).reverse();
    return stays(outermostFirst.find((folder) => !statsAt(root, folder)?.isDirectory()) ?? path);
  };
}

function isSame(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}
