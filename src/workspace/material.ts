import { PawlError } from "../system/errors.ts";
import { MEGABYTE } from "../system/files.ts";
import { hasGeneratedHeader, hasGeneratedName } from "./generated.ts";
import { git, gitList } from "./git.ts";
import { type Change, type History, MAX_TEXT_BYTES } from "./history.ts";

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

const MAX_TOTAL_BYTES = 64 * MEGABYTE;
/** Keeps a command line within what every system takes. */
const PATHS_AT_ONCE = 200;
const PATCH = ["diff-tree", "-r", "-p", "--text", "--no-ext-diff", "--no-textconv"];

/** Every selected file is either among the pieces or named as skipped. */
export async function readMaterial(history: History, commit: string, selection: Selection): Promise<Material> {
  const wanted = await select(history, commit, selection);
  const named = new Set([...selection.whole, ...selection.diffs.flatMap(({ paths }) => paths)]);
  const sizes = await history.sizes(wanted.map(entryOf));
  const sizeOf = (change: Change): number | undefined => sizes.get(entryOf(change)?.id ?? "");

  const skipped: Skipped[] = [];
  const unless = (reasonOf: (change: Change) => Skipped["reason"] | undefined) => (change: Change) => {
    const reason = reasonOf(change);
    const isSkipped = reason !== undefined && !(reason === "generated" && named.has(change.path));
    if (isSkipped) skipped.push({ path: change.path, reason });
    return !isSkipped;
  };
  const candidates = wanted.filter(
    unless((change) => {
      const size = sizeOf(change);
      if (size === undefined) return "a link or a submodule";
      if (size > MAX_TEXT_BYTES) return "too large";
      return hasGeneratedName(change.path) ? "generated" : undefined;
    }),
  );
  if (candidates.reduce((sum, change) => sum + (sizeOf(change) ?? 0), 0) > MAX_TOTAL_BYTES) {
    throw new PawlError("usage", `There is more than ${MAX_TOTAL_BYTES / MEGABYTE} MB to read.`, "Name fewer paths.");
  }

  const texts = await history.texts(candidates.map(entryOf));
  const textOf = (change: Change): string | undefined => texts.get(entryOf(change)?.id ?? "");
  const readable = candidates.filter(
    unless((change) => {
      const text = textOf(change);
      return text === undefined ? "binary" : hasGeneratedHeader(text) ? "generated" : undefined;
    }),
  );
  const pieces = readable
    .filter(({ from }) => from === undefined)
    .map((file): Piece => ({ path: file.path, kind: "file", text: textOf(file) ?? "" }));
  for (const from of new Set(selection.diffs.map((diff) => diff.from))) {
    const changes = readable.filter((change) => change.from === from);
    // A file that is to be read whole must not slip out of sight by moving.
    const movable = changes.filter(({ path }) => !isUnder(selection.whole, path));
    const renames = await renamesAmong(history, from, commit, movable);
    const moved = new Set(renames.flat().map(({ path }) => path));
    pieces.push(
      ...(await diffsOf(
        history,
        from,
        commit,
        changes.filter(({ path }) => !moved.has(path)),
      )),
    );
    for (const rename of renames) pieces.push(await diffOfRename(history, from, commit, rename));
  }
  return { pieces, skipped };
}

export function isUnder(paths: readonly string[], file: string): boolean {
  return paths.some((path) => path === "" || file === path || file.startsWith(`${path}/`));
}

/** pawl's own files are no part of the work, unless the person names them. */
export function isSelected(paths: readonly string[], file: string): boolean {
  const isPawls = /(^|\/)(\.pawl\/|pawl\.yaml$)/.test(file);
  return isUnder(isPawls ? paths.filter((path) => /(^|\/)\.?pawl\b/.test(path)) : paths, file);
}

async function select(history: History, commit: string, selection: Selection): Promise<(Change & { from?: string })[]> {
  const wanted = new Map<string, Change & { from?: string }>();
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

function entryOf({ before, after }: Change): Change["after"] {
  return after ?? before;
}

type Rename = [deleted: Change, added: Change];

/** Shown as a deletion and an addition, a moved file would be paid for twice, and judged as new work. */
async function renamesAmong(history: History, from: string, to: string, changes: readonly Change[]): Promise<Rename[]> {
  if (changes.every(({ before }) => before) || changes.every(({ after }) => after)) return [];
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const args = ["diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", from, to];
  const fields = await gitList(history.place, args);
  // Each rename is three fields: its status, the old path and the new.
  return fields.flatMap((_, index): Rename[] => {
    const [deleted, added] = [1, 2].map((offset) => byPath.get(fields[index + offset] ?? ""));
    return index % 3 === 0 && deleted && added ? [[deleted, added]] : [];
  });
}

async function diffOfRename(history: History, from: string, to: string, [deleted, added]: Rename): Promise<Piece> {
  const paths = [deleted, added].map(({ path }) => `:(literal)${path}`);
  const isUnchanged = deleted.before?.id === added.after?.id && deleted.before?.mode === added.after?.mode;
  // A moved folder may hold thousands of files, too many to start git for each.
  const text = isUnchanged
    ? `rename from ${deleted.path}\nrename to ${added.path}`
    : await git(history.place, [...PATCH, "-M", from, to, "--", ...paths]);
  return { path: added.path, kind: "diff", text };
}

async function diffsOf(history: History, from: string, to: string, changes: readonly Change[]): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for (let start = 0; start < changes.length; start += PATHS_AT_ONCE) {
    const paths = changes.slice(start, start + PATHS_AT_ONCE).map(({ path }) => path);
    const patch = await git(history.place, [
      ...PATCH,
      "--no-renames",
      from,
      to,
      "--",
      ...paths.map((path) => `:(literal)${path}`),
    ]);
    // Git answers in the order of the changes, and gives a file that was a link two sections under one heading.
    const byHeading = new Map<string, string>();
    for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
      const heading = section.slice(0, section.indexOf("\n"));
      byHeading.set(heading, (byHeading.get(heading) ?? "") + section);
    }
    const texts = [...byHeading.values()];
    pieces.push(...texts.map((text, index): Piece => ({ path: paths[index] ?? "", kind: "diff", text })));
  }
  return pieces;
}
