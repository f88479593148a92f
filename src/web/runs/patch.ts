import { clip } from "../../system/text.ts";
import { type BoundedDiff, boundedDiff, fairShare } from "../../workspace/diff.ts";
import type { History, Range } from "../../workspace/history.ts";
import { findMoves, patchOf } from "../../workspace/patches.ts";

/** Which files of a diff to show. */
export interface Selection {
  isWanted?(path: string): boolean;
  /** The one that comes first. */
  leading?: string;
}

const MAX_LENGTH = 200_000;
const MAX_MOVES = 100;

/** A diff for a person, in which a file that was moved is one file, with only what changed in it. */
export async function diffWithMoves(history: History, range: Range, selection: Selection): Promise<BoundedDiff> {
  const { isWanted = () => true, leading } = selection;
  const [changes, allMoves] = await Promise.all([
    history.changes(range.from, range.to),
    findMoves(history, range, ["-M"]),
  ]);
  const moves = allMoves.filter(({ source, target }) => isWanted(source) || isWanted(target));
  const moved = new Set(moves.flatMap(({ source, target }) => [source, target]));
  const others = changes
    .filter(({ path }) => isWanted(path) && !moved.has(path))
    .sort((one, other) => Number(other.path === leading) - Number(one.path === leading));
  // One file is asked for by its name, even a snapshot.
  const rest = await boundedDiff(history, range, others, MAX_LENGTH, { showsGenerated: "isWanted" in selection });
  if (moves.length === 0) return rest;

  const shown = moves.toSorted((one, other) => one.likeness - other.likeness);
  const unshown = shown.splice(MAX_MOVES).map(({ source, target }) => `${target} (moved from ${source})`);
  const paths = shown.flatMap(({ source, target }) => [source, target]);
  const ofMoves = boundedPatch(await patchOf(history, range, paths, ["-M"]));
  return {
    text: [rest.text, ofMoves.text].filter(Boolean).join("\n"),
    omissions: [...rest.omissions, ...ofMoves.omissions, ...unshown],
  };
}

/** What git has printed, with each file cut to its share. */
export function boundedPatch(patch: string): BoundedDiff {
  const sections = patch.split(/(?<=\n)(?=diff --git )/);
  const lengths = sections.map(({ length }) => length);
  const share = fairShare(lengths, MAX_LENGTH);
  const nameIn = (section: string): string => /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(section)?.[1] ?? "a deleted file";
  return {
    text: sections.map((section) => clip(section, share)).join(""),
    omissions: sections.flatMap((section) => (section.length > share ? `${nameIn(section)} (shown in part)` : [])),
  };
}
