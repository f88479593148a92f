import { MEGABYTE } from "../system/files.ts";
import { clip } from "../system/text.ts";
import { hasGeneratedName } from "./generated.ts";
import type { Change, History, Range } from "./history.ts";
import { patchesOf } from "./patches.ts";

/** A diff that fits in a prompt. */
export interface BoundedDiff {
  text: string;
  /** Each file that is not in `text` whole, with the reason. */
  omissions: string[];
}

const MAX_FILES = 100;
const MAX_FILE_BYTES = MEGABYTE;
const MAX_OMISSIONS = 60;

/** The diff of `changes`, in at most `maxLength` characters. Small files are shown whole; large ones share the rest. */
export async function boundedDiff(
  history: History,
  range: Range,
  changes: readonly Change[],
  maxLength: number,
): Promise<BoundedDiff> {
  const sizes = await history.sizes(changes.flatMap(({ before, after }) => [before, after]));
  const sizeOf = ({ before, after }: Change): number =>
    Math.max(sizes.get(before?.id ?? "") ?? 0, sizes.get(after?.id ?? "") ?? 0);
  const omissions: string[] = [];
  const shown: string[] = [];
  for (const change of changes) {
    if (hasGeneratedName(change.path)) omissions.push(`${change.path} (generated)`);
    else if (sizeOf(change) > MAX_FILE_BYTES) omissions.push(`${change.path} (too large)`);
    else if (shown.length >= MAX_FILES) omissions.push(`${change.path} (too many files)`);
    else shown.push(change.path);
  }

  const patches = await patchesOf(history, range, shown);
  const lengths = patches.map(({ text }) => text.length);
  const share = fairShare(lengths, maxLength);
  for (const { path, text } of patches) if (text.length > share) omissions.unshift(`${path} (shown in part)`);
  const unnamed = omissions.splice(MAX_OMISSIONS).length;
  if (unnamed > 0) omissions.push(`and ${unnamed} more files`);
  return { text: patches.map(({ text }) => clip(text, share)).join(""), omissions };
}

/** The largest cap on each length under which they all fit in `total`. */
function fairShare(lengths: readonly number[], total: number): number {
  let left = total;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return total;
}
