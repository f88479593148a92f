import { PawlError } from "../system/errors.ts";
import { MEGABYTE } from "../system/files.ts";
import { hasGeneratedHeader, hasGeneratedName } from "./generated.ts";
import { type Change, type History, MAX_TEXT_BYTES, type Range, type TreeEntry } from "./history.ts";
import { findMoves, patchesOf, patchOf } from "./patches.ts";
import { isUnder } from "./paths.ts";

/** What is to be read of a commit. A path is a file or a folder from the project's root; empty, the root itself. */
export interface Selection {
  /** Files under these paths are read whole. */
  whole: string[];
  /** Of any other file, how it differs from a commit. The first that has a path for the file counts. */
  diffs: { from: string; paths: string[] }[];
}

/** A file, or its diff. */
export interface Piece {
  path: string;
  kind: "file" | "diff";
  text: string;
}

export interface Skipped {
  path: string;
  reason: "binary" | "generated" | "too large" | "a link or a submodule";
}

export interface Material {
  pieces: Piece[];
  skipped: Skipped[];
}

/** A selected file: to be read whole, or as it differs `from` a commit. */
interface Wanted extends Change {
  from?: string;
}

type Rename = [deleted: Change, added: Change];

const MAX_TOTAL_BYTES = 64 * MEGABYTE;

/** Every selected file is either among the pieces or named as skipped. */
export async function readMaterial(history: History, commit: string, selection: Selection): Promise<Material> {
  const named = new Set([...selection.whole, ...selection.diffs.flatMap(({ paths }) => paths)]);
  const { readable, skipped } = await readTexts(history, await select(history, commit, selection), named);
  const pieces = readable
    .filter(({ from }) => from === undefined)
    .map(({ path, text }): Piece => ({ path, kind: "file", text }));
  for (const from of new Set(selection.diffs.map((diff) => diff.from))) {
    const changes = readable.filter((change) => change.from === from);
    pieces.push(...(await diffsOf(history, { from, to: commit }, changes, selection.whole)));
  }
  return { pieces, skipped };
}

/** pawl's own files are no part of the work, unless the person names them. */
export function isSelected(paths: readonly string[], file: string): boolean {
  const isPawls = /(^|\/)(\.pawl\/|pawl\.yaml$)/.test(file);
  return isUnder(isPawls ? paths.filter((path) => /(^|\/)\.?pawl\b/.test(path)) : paths, file);
}

async function select(history: History, commit: string, selection: Selection): Promise<Wanted[]> {
  const wanted = new Map<string, Wanted>();
  for (const [path, after] of selection.whole.length > 0 ? await history.files(commit) : []) {
    if (isSelected(selection.whole, path)) wanted.set(path, { path, before: undefined, after });
  }
  for (const { from, paths } of selection.diffs) {
    for (const change of await history.changes(from, commit)) {
      if (!wanted.has(change.path) && isSelected(paths, change.path)) wanted.set(change.path, { ...change, from });
    }
  }
  return [...wanted.values()];
}

/** Goes by sizes and names first, so that nothing is loaded in vain. A file that is `named` may be a generated one. */
async function readTexts(
  history: History,
  wanted: readonly Wanted[],
  named: ReadonlySet<string>,
): Promise<{ readable: (Wanted & { text: string })[]; skipped: Skipped[] }> {
  const skipped: Skipped[] = [];
  const sizes = await history.sizes(wanted.map(entryOf));
  const candidates: Wanted[] = [];
  let totalBytes = 0;
  for (const file of wanted) {
    const { path } = file;
    const size = sizes.get(entryOf(file)?.id ?? "");
    if (size === undefined) skipped.push({ path, reason: "a link or a submodule" });
    else if (size > MAX_TEXT_BYTES) skipped.push({ path, reason: "too large" });
    else if (hasGeneratedName(path) && !named.has(path)) skipped.push({ path, reason: "generated" });
    else {
      candidates.push(file);
      totalBytes += size;
    }
  }
  if (totalBytes > MAX_TOTAL_BYTES) {
    throw new PawlError("usage", `There is more than ${MAX_TOTAL_BYTES / MEGABYTE} MB to read.`, "Name fewer paths.");
  }

  const texts = await history.texts(candidates.map(entryOf));
  const readable: (Wanted & { text: string })[] = [];
  for (const file of candidates) {
    const { path } = file;
    const text = texts.get(entryOf(file)?.id ?? "");
    if (text === undefined) skipped.push({ path, reason: "binary" });
    else if (hasGeneratedHeader(text) && !named.has(path)) skipped.push({ path, reason: "generated" });
    else readable.push({ ...file, text });
  }
  return { readable, skipped };
}

function entryOf({ before, after }: Change): TreeEntry | undefined {
  return after ?? before;
}

async function diffsOf(history: History, range: Range, changes: readonly Change[], whole: string[]): Promise<Piece[]> {
  // A file that is to be read whole must not slip out of sight by moving.
  const movable = changes.filter(({ path }) => !isUnder(whole, path));
  const renames = await renamesAmong(history, range, movable);
  const moved = new Set(renames.flat());
  const paths = changes.filter((change) => !moved.has(change)).map(({ path }) => path);
  const patches = await patchesOf(history, range, paths, ["--text"]);
  for (const rename of renames)
    patches.push({ path: rename[1].path, text: await patchOfRename(history, range, rename) });
  return patches.map(({ path, text }) => ({ path, kind: "diff", text }));
}

/** Shown as a deletion and an addition, a moved file would be paid for twice, and judged as new work. */
async function renamesAmong(history: History, range: Range, changes: readonly Change[]): Promise<Rename[]> {
  if (changes.every(({ before }) => before) || changes.every(({ after }) => after)) return [];
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return (await findMoves(history, range, ["-M"])).flatMap(({ source, target }): Rename[] => {
    const [deleted, added] = [byPath.get(source), byPath.get(target)];
    return deleted && added ? [[deleted, added]] : [];
  });
}

async function patchOfRename(history: History, range: Range, [deleted, added]: Rename): Promise<string> {
  const isUnchanged = deleted.before?.id === added.after?.id && deleted.before?.mode === added.after?.mode;
  // A moved folder may hold thousands of files, too many to start git for each.
  if (isUnchanged) return `rename from ${deleted.path}\nrename to ${added.path}`;
  return patchOf(history, range, [deleted.path, added.path], ["--text", "-M"]);
}
