import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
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

const NEWLINE = 0x0a;
const RETURN = 0x0d;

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
  for (const { line, entry } of linesOf(path)) {
    if (entry) {
      contents.lines.push(line);
      contents.entries.push(entry);
    } else if (line.trim() !== "") contents.foreign.push(line);
  }
  return contents;
}

/** One at a time, for a reader that stops early or keeps few of them. */
export function* entriesOf(path: string): Generator<Entry> {
  for (const { entry } of linesOf(path)) if (entry) yield entry;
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

/** Each whole line, with its entry if it belongs to the chain. */
function* linesOf(path: string): Generator<{ line: string; entry: Entry | undefined }> {
  if (!existsSync(path)) return;
  requireSize(path, MAX_BYTES);
  const bytes = readFileSync(path);
  let previousLine = "";
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const line = bytes.toString("utf8", start, bytes[end - 1] === RETURN ? end - 1 : end);
    const body = `${line.slice(0, -SEAL_LENGTH)}}`;
    // The sum vouches for the shape: only `append` makes such a line.
    const entry = line.endsWith(sealOf(body, previousLine)) ? (JSON.parse(body) as Entry) : undefined;
    // A newer format may seal its lines in another way.
    if (start === 0) requireKnownVersion(path, entry ?? parseJson(line));
    if (entry) previousLine = line;
    yield { line, entry };
  }
}

function requireKnownVersion(path: string, firstLine: unknown): void {
  const version = header.safeParse(firstLine).data?.version ?? JOURNAL_VERSION;
  if (version <= JOURNAL_VERSION) return;
  throw new PawlError("usage", `${path} was written by a newer pawl (format ${version}).`, "Update pawl to open it.");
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
