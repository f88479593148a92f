import { MEGABYTE } from "../system/files.ts";
import type { Secrets } from "../system/redact.ts";
import { readBlobs, searchCommit } from "./git.ts";
import { type History, SUBMODULE_MODE, type TreeEntry } from "./history.ts";
import type { PlannedCommit } from "./rebase.ts";

/** Where a secret stands. It holds nothing of the secret itself. */
export interface AddedSecret {
  /** Such as "a GitHub token". */
  what: string;
  /** The number of the first commit that holds it there, from 1. */
  commit: number;
  /** None for the commit's message. */
  file: string | null;
  line: number | null;
}

type Found = AddedSecret & { value: string };
type AddedFile = { path: string; entry: TreeEntry; commit: number };

/** The most that is held in memory at once, and so the largest file that can be scanned. */
const MAX_BYTES = 128 * MEGABYTE;

/** The secrets that these commits add to `head`, in any of them: in a file, in its name or in a message. */
export async function findAddedSecrets(
  history: History,
  secrets: Secrets,
  head: string,
  commits: readonly PlannedCommit[],
): Promise<AddedSecret[]> {
  const found = new Map<string, Found>();
  function scan(text: string, commit: number, path: string | null, hasLines = false): void {
    let [line, counted] = [1, 0];
    for (const { name, value, start } of secrets.find(text)) {
      line += text.slice(counted, start).match(/\n/g)?.length ?? 0;
      counted = start;
      const key = JSON.stringify([path, value]);
      const place = { commit, file: path && secrets.mask(path), line: hasLines ? line : null };
      if (!found.has(key)) found.set(key, { what: name, ...place, value });
    }
  }

  const files: AddedFile[] = [];
  for (const [index, { tree, message }] of commits.entries()) {
    scan(message, index + 1, null);
    for (const { path, after } of await history.changes(commits[index - 1]?.tree ?? head, tree)) {
      if (after && after.mode !== SUBMODULE_MODE) files.push({ path, entry: after, commit: index + 1 });
    }
  }
  const { batches, tooLarge } = inBatches(files, await history.sizes(files.map(({ entry }) => entry)));
  for (const batch of batches) {
    const ids = batch.map(({ entry }) => entry.id);
    const blobs = await readBlobs(history.place, ids);
    for (const [index, { path, commit }] of batch.entries()) {
      scan(path, commit, path);
      scan(String(blobs[index]), commit, path, true);
    }
  }
  const unread = tooLarge.map(({ path, commit }) => ({ what: "too large to scan", commit, file: path, line: null }));
  return [...(await notHeldBy(history, head, [...found.values()])), ...unread];
}

function inBatches(files: AddedFile[], sizes: Map<string, number>): { batches: AddedFile[][]; tooLarge: AddedFile[] } {
  const batches: AddedFile[][] = [];
  const tooLarge: AddedFile[] = [];
  let room = -1;
  for (const file of files) {
    const size = sizes.get(file.entry.id) ?? 0;
    if (size > MAX_BYTES) {
      tooLarge.push(file);
      continue;
    }
    if (size > room) {
      batches.push([]);
      room = MAX_BYTES;
    }
    batches.at(-1)?.push(file);
    room -= size;
  }
  return { batches, tooLarge };
}

/** One that the person has committed themselves, anywhere, was not added by the run. */
async function notHeldBy(history: History, head: string, found: Found[]): Promise<AddedSecret[]> {
  if (found.length === 0) return [];
  const linesOf = ({ value }: Found): string[] => value.split(/[\r\n]+/).filter(Boolean);
  const isHeld = await searchCommit(history.place, head, found.flatMap(linesOf), { inBinaries: true });
  return found.filter((one) => !linesOf(one).every(isHeld)).map(({ value: _, ...rest }) => rest);
}
