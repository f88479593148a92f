import { lstatSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { git, gitBytes, tryGit } from "./git.ts";
import type { Change, Edit, Entry, History } from "./history.ts";
import { withPersonsFiles } from "./staging.ts";
import type { Workspace } from "./workspace.ts";

export interface Application {
  /** The paths that were written or deleted. None if there is a conflict. */
  changed: string[];
  conflicts: string[];
}

/** A part of a run's history. */
export interface Range {
  from: string;
  to: string;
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
): Promise<{ edits: Edit[]; conflicts: string[] }> {
  const theirFiles = await history.files(tree);
  const changes = await history.changes(from, to);
  const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  const staying = new Set([...theirFiles.keys()].filter((path) => !deleted.has(path)));
  const folders = new Set([...staying].flatMap(parentsOf));
  const isObstructed = (path: string): boolean =>
    root === undefined
      ? folders.has(path) || parentsOf(path).some((parent) => staying.has(parent))
      : isInTheWay(root, path, deleted);
  const edits: Edit[] = [];
  const conflicts: string[] = [];
  for (const change of changes) {
    const theirs = theirFiles.get(change.path);
    if (isSame(theirs, change.after)) continue;
    const edit =
      !theirs && change.after && isObstructed(change.path) ? undefined : await merge(history, change, theirs);
    if (!edit) conflicts.push(change.path);
    else if (!isSame(theirs, edit.entry)) edits.push(edit);
  }
  return { edits, conflicts };
}

async function merge(history: History, { path, before, after }: Change, theirs?: Entry): Promise<Edit | undefined> {
  if (isSame(theirs, before)) return { path, entry: after };
  if (!theirs || !before || !after || [theirs, before, after].some(({ mode }) => !mode.startsWith("100"))) {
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

/** Git would write over an ignored file without a word, and so over anything of theirs where a new file goes. */
function isInTheWay(root: string, path: string, deleted: ReadonlySet<string>): boolean {
  for (const parent of parentsOf(path)) {
    const stats = lstatSync(join(root, parent), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(parent);
  }
  return lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
}

/** Outermost first. */
function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === "." ? [] : [...parentsOf(parent), parent];
}

function isSame(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}
