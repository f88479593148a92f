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

/** It is read as one string, and V8 allows those little more. */
const MAX_BYTES = 500 * MEGABYTE;

/** Each line ends in a sum over itself and the line before, so a line that pawl did not write there is known. */
const SUM_LENGTH = ',"sum":""}'.length + 16;

const header = z.object({ type: z.literal("run-started"), version: z.number() });

interface Contents {
  entries: Entry[];
  /** The lines of `entries`, as written. */
  lines: string[];
  /** Whole lines that do not belong to the chain. A torn last line is not among them. */
  foreign: string[];
}

export function readJournal(path: string): Contents {
  if (existsSync(path)) requireSize(path, MAX_BYTES);
  const written = existsSync(path) ? readFileSync(path).toString().split("\n").slice(0, -1) : [];
  const version = header.safeParse(parseJson(written[0] ?? "")).data?.version ?? JOURNAL_VERSION;
  if (version > JOURNAL_VERSION) {
    throw new PawlError("usage", `${path} was written by a newer pawl (format ${version}).`, "Update pawl to open it.");
  }
  const contents: Contents = { entries: [], lines: [], foreign: [] };
  for (const line of written.map((text) => (text.endsWith("\r") ? text.slice(0, -1) : text))) {
    const body = `${line.slice(0, -SUM_LENGTH)}}`;
    if (line.endsWith(sealOf(body, contents.lines.at(-1)))) {
      contents.lines.push(line);
      // The sum vouches for the shape: only `append` makes such a line.
      contents.entries.push(JSON.parse(body) as Entry);
    } else if (line.trim() !== "") contents.foreign.push(line);
  }
  return contents;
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

function sealed(body: string, previousLine?: string): string {
  return body.slice(0, -1) + sealOf(body, previousLine);
}

function sealOf(body: string, previousLine = ""): string {
  const previousSum = previousLine.slice(-18, -2);
  return `,"sum":"${sha256(previousSum + body, 16)}"}`;
}

function text(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
