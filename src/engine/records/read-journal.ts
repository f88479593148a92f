import { existsSync } from "node:fs";
import { z } from "zod";
import { MEGABYTE } from "../../system/files.ts";
import { wholeLinesOf } from "../../system/lines.ts";
import { parseJson } from "../../system/text.ts";
import { refuseNewer } from "../../system/version.ts";
import type { Entry, RunManifest } from "../events.ts";
import { workingCommandsOf } from "./originals.ts";
import { unsealed } from "./seal.ts";

export const JOURNAL_VERSION = 1;

/** A repair writes it as one string, and V8 allows those little more. */
const MAX_BYTES = 500 * MEGABYTE;

const header = z.object({ type: z.literal("run-started"), version: z.number() });

interface Contents {
  entries: Entry[];
  /** The lines of `entries`, as written. */
  lines: string[];
  /** Whole lines that do not belong to the chain. A torn last line is not among them. */
  foreign: string[];
  /** Where the chain breaks off for good. */
  breach?: Breach;
}

/** Lines at a journal's end that cannot be verified. One wrong byte leaves all that come after it so. */
export interface Breach {
  /** The first of them, from 1. */
  line: number;
  /** How many entries come before it. */
  kept: number;
}

export function readJournal(path: string): Contents {
  const contents: Contents = { entries: [], lines: [], foreign: [] };
  const onBreach = (breach: Breach): void => void Object.assign(contents, { breach });
  for (const { line, json } of checkedLinesOf(path, onBreach)) {
    if (json) {
      contents.lines.push(line);
      contents.entries.push(entryOf(json));
    } else if (line.trim() !== "") contents.foreign.push(line);
  }
  return contents;
}

/**
 * The entries that a view needs, one at a time. Steps are half of a journal and only a call's is ever shown, so the
 * others are verified but not parsed. The last entry always comes, since it says how long the run has worked.
 */
export function* skimJournal(path: string, onBreach?: (breach: Breach) => void): Generator<Entry> {
  let skipped: string | undefined;
  for (const { json } of checkedLinesOf(path, onBreach)) {
    if (!json) continue;
    skipped = json.startsWith('{"type":"step-finished"') && !json.includes('"task":"call"') ? json : undefined;
    if (!skipped) yield entryOf(json);
  }
  if (skipped) yield entryOf(skipped);
}

/** What the run began with, unless the first line is damaged. The rest is not read. */
export function readManifest(path: string): RunManifest | undefined {
  const [first] = skimJournal(path);
  return first?.type === "run-started" ? { ...first, ...workingCommandsOf(first) } : undefined;
}

/** Each whole line, with its entry's JSON if it belongs to the chain. */
function* checkedLinesOf(
  path: string,
  onBreach?: (breach: Breach) => void,
): Generator<{ line: string; json: string | undefined }> {
  if (!existsSync(path)) return;
  let [previousLine, unended] = ["", ""];
  let [read, kept] = [0, 0];
  let breach: Breach | undefined;
  for (const line of wholeLinesOf(path, MAX_BYTES, (rest) => (unended = rest))) {
    // Before the sum, since a newer format may seal its lines in another way.
    if (!previousLine) refuseNewer(path, header.safeParse(parseJson(line)).data?.version, JOURNAL_VERSION);
    const json = unsealed(line, previousLine);
    read++;
    if (json) [previousLine, kept, breach] = [line, kept + 1, undefined];
    else if (line.trim() !== "") breach ??= { line: read, kept };
    yield { line, json };
  }
  // A write that was cut short leaves the start of a line, and not a whole one with another end.
  if (unsealed(unended.slice(0, -1), previousLine)) breach ??= { line: read + 1, kept };
  if (breach) onBreach?.(breach);
}

function entryOf(json: string): Entry {
  // The sum vouches for the shape: only `append` makes such a line.
  return JSON.parse(json) as Entry;
}
