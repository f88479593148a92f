import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { z } from "zod";
import { writeAtomically } from "../system/atomic.ts";
import { PawlError } from "../system/errors.ts";
import { MEGABYTE, requireSize } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { parseJson } from "../system/text.ts";
import type { Entry } from "./events.ts";

export const JOURNAL_VERSION = 1;

/** A repair writes it as one string, and V8 allows those little more. */
const MAX_BYTES = 500 * MEGABYTE;

/** Each line ends in a sum over itself and the line before, so a line that pawl did not write there is known. */
const SUM_DIGITS = 16;
const SEAL_LENGTH = ',"sum":""}'.length + SUM_DIGITS;

const CHUNK_BYTES = 64 * 1024;

const header = z.object({ type: z.literal("run-started"), version: z.number() });

interface Contents {
  entries: Entry[];
  /** The lines of `entries`, as written. */
  lines: string[];
  /** Whole lines that do not belong to the chain. A torn last line is not among them. */
  foreign: string[];
}

export function readJournal(path: string): Contents {
  const contents: Contents = { entries: [], lines: [], foreign: [] };
  for (const { line, json } of checkedLinesOf(path)) {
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
export function* skimJournal(path: string): Generator<Entry> {
  let skipped: string | undefined;
  for (const { json } of checkedLinesOf(path)) {
    if (!json) continue;
    skipped = json.startsWith('{"type":"step-finished"') && !json.includes('"task":"call"') ? json : undefined;
    if (!skipped) yield entryOf(json);
  }
  if (skipped) yield entryOf(skipped);
}

/** The append-only record of a run. Only the process that holds the run's lock opens it. */
export class Journal {
  readonly entries: Entry[];
  /** Whether lines that pawl did not write were found, and set aside, on opening. */
  readonly hadForeignLines: boolean;
  private readonly lines: string[];
  /** The file as our last write left it. */
  private fingerprint: string;

  constructor(private readonly path: string) {
    const { entries, lines, foreign } = readJournal(path);
    this.entries = entries;
    this.lines = lines;
    this.hadForeignLines = foreign.length > 0;
    if (this.hadForeignLines) appendFileSync(`${path}.rejected`, text(foreign));
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size !== undefined && size !== Buffer.byteLength(text(lines))) this.rewrite();
    this.fingerprint = this.currentFingerprint();
  }

  /** With `sync`, the entry and all before it survive a power cut. */
  append(entry: Entry, { sync }: { sync: boolean }): void {
    const line = sealed(JSON.stringify(entry), this.lines.at(-1));
    const file = openSync(this.path, "a");
    try {
      appendFileSync(file, `${line}\n`);
      if (sync) fdatasyncSync(file);
    } finally {
      closeSync(file);
    }
    this.lines.push(line);
    this.entries.push(entry);
    this.fingerprint = this.currentFingerprint();
  }

  /** Puts the file back if anything else has changed or removed it, and says whether it had to. */
  repair(): boolean {
    if (this.currentFingerprint() === this.fingerprint) return false;
    const isIntact = existsSync(this.path) && readFileSync(this.path, "utf8") === text(this.lines);
    if (!isIntact) this.rewrite();
    this.fingerprint = this.currentFingerprint();
    return !isIntact;
  }

  private rewrite(): void {
    mkdirSync(dirname(this.path), { recursive: true });
    writeAtomically(this.path, text(this.lines));
  }

  private currentFingerprint(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return `${stats?.ino}/${stats?.size}/${stats?.ctimeMs}`;
  }
}

/** Each whole line, with its entry's JSON if it belongs to the chain. */
function* checkedLinesOf(path: string): Generator<{ line: string; json: string | undefined }> {
  if (!existsSync(path)) return;
  requireSize(path, MAX_BYTES);
  let previousLine = "";
  for (const line of wholeLinesOf(path)) {
    // Before the sum, since a newer format may seal its lines in another way.
    if (!previousLine) requireKnownVersion(path, line);
    const body = `${line.slice(0, -SEAL_LENGTH)}}`;
    const isOwn = line.endsWith(sealOf(body, previousLine));
    if (isOwn) previousLine = line;
    yield { line, json: isOwn ? body : undefined };
  }
}

/** Unlike a log's reader, it cuts no line short, and leaves out a last one that has no end. */
function* wholeLinesOf(path: string): Generator<string> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = new StringDecoder();
  const file = openSync(path, "r");
  try {
    let unended = "";
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      const lines = decoder.write(chunk.subarray(0, size)).split("\n");
      lines[0] = unended + lines[0];
      unended = lines.pop() ?? "";
      for (const line of lines) yield line.endsWith("\r") ? line.slice(0, -1) : line;
    }
  } finally {
    closeSync(file);
  }
}

function requireKnownVersion(path: string, firstLine: string): void {
  const version = header.safeParse(parseJson(firstLine)).data?.version ?? JOURNAL_VERSION;
  if (version <= JOURNAL_VERSION) return;
  throw new PawlError("usage", `${path} was written by a newer pawl (format ${version}).`, "Update pawl to open it.");
}

function entryOf(json: string): Entry {
  // The sum vouches for the shape: only `append` makes such a line.
  return JSON.parse(json) as Entry;
}

function sealed(body: string, previousLine?: string): string {
  return body.slice(0, -1) + sealOf(body, previousLine);
}

function sealOf(body: string, previousLine = ""): string {
  const previousSum = previousLine.slice(-SUM_DIGITS - 2, -2);
  return `,"sum":"${sha256(previousSum + body, SUM_DIGITS)}"}`;
}

function text(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
