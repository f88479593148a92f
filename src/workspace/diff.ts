import { posix } from "node:path";
import { MEGABYTE } from "../system/files.ts";
import { groupBy } from "../system/group-by.ts";
import { clip } from "../system/text.ts";
import { hasGeneratedName } from "./generated.ts";
import type { Change, History, Range, TreeEntry } from "./history.ts";
import { patchesOf } from "./patches.ts";

/** A diff that fits in a prompt. */
export interface BoundedDiff {
  text: string;
  /** Each file that is not in `text` whole, with the reason unless that is their number. */
  omissions: string[];
}

const MAX_FILES = 100;
const MAX_FILE_BYTES = MEGABYTE;
const MAX_OMISSIONS = 5000;

/** The diff of `changes`, in at most `maxLength` characters. Small files are shown whole; large ones share the rest. */
export async function boundedDiff(
  history: History,
  range: Range,
  changes: readonly Change[],
  maxLength: number,
  { showsGenerated = false }: { showsGenerated?: boolean } = {},
): Promise<BoundedDiff> {
  const sizes = await history.sizes(changes.flatMap(({ before, after }) => [before, after]));
  const sizeOf = (entry: TreeEntry | undefined): number => sizes.get(entry?.id ?? "") ?? 0;
  const growthOf = ({ before, after }: Change): number => sizeOf(after) - sizeOf(before);
  const omissions: string[] = [];
  const shown: string[] = [];
  for (const { path, before, after } of changes.length > MAX_FILES ? oddFirst(changes, growthOf) : changes) {
    if (hasGeneratedName(path) && !showsGenerated) omissions.push(`${path} (generated)`);
    else if (Math.max(sizeOf(before), sizeOf(after)) > MAX_FILE_BYTES) omissions.push(`${path} (too large)`);
    else if (shown.length >= MAX_FILES) omissions.push(path);
    else shown.push(path);
  }

  const patches = await patchesOf(history, range, shown);
  patches.sort((a, b) => shown.indexOf(a.path) - shown.indexOf(b.path));
  const lengths = patches.map(({ text }) => text.length);
  const share = fairShare(lengths, maxLength);
  omissions.unshift(...patches.flatMap(({ path, text }) => (text.length > share ? `${path} (shown in part)` : [])));
  const unnamed = omissions.splice(MAX_OMISSIONS).length;
  if (unnamed > 0) omissions.push(`and ${unnamed} more files`);
  // The one that git printed last has no line feed at its end, and need not be the last here.
  return { text: patches.map(({ text }) => clip(text.replace(/\n$/, ""), share)).join("\n"), omissions };
}

/** A diff in two parts, each with a bound of its own: that of `paths`, and that of all else. */
export async function splitDiff(
  history: History,
  range: Range,
  chosen: { paths: readonly string[]; maxLength: number; showsGenerated?: boolean },
  maxRestLength: number,
): Promise<{ chosen: BoundedDiff; rest: BoundedDiff }> {
  const paths = new Set(chosen.paths);
  const parts = groupBy(await history.changes(range.from, range.to), ({ path }) => paths.has(path));
  return {
    chosen: await boundedDiff(history, range, parts.get(true) ?? [], chosen.maxLength, chosen),
    rest: await boundedDiff(history, range, parts.get(false) ?? [], maxRestLength),
  };
}

/** A sweeping change is many files that are alike. What it may hide is unlike them in place, kind or size. */
function oddFirst(changes: readonly Change[], growthOf: (change: Change) => number): Change[] {
  const kindOf = ({ path, before, after }: Change): string =>
    [posix.dirname(path), posix.extname(path), !before, !after].join();
  const [byKind, byGrowth] = [groupBy(changes, kindOf), groupBy(changes, growthOf)];
  const commonness = (change: Change): number =>
    (byKind.get(kindOf(change))?.length ?? 0) * (byGrowth.get(growthOf(change))?.length ?? 0);
  return changes.toSorted((a, b) => commonness(a) - commonness(b));
}

/** The largest cap on each length under which they all fit in `total`. */
export function fairShare(lengths: readonly number[], total: number): number {
  let left = total;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return total;
}
