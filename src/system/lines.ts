import { closeSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { MEGABYTE, requireSize } from "./files.ts";

/** No more of a line is held, so that memory stays flat whatever a file holds. */
const MAX_OUTPUT_LINE_BYTES = 8 * MEGABYTE;
const MAX_LOG_LINE_BYTES = 16 * MEGABYTE;
const CHUNK_BYTES = 64 * 1024;
const POLL_MS = 100;
const NEWLINE = 0x0a;

/**
 * Streams a program's output, without its line ends. A line that is too long is skipped.
 * With `writerEnded`, follows the file as it grows until that promise settles, then reads what is left.
 */
export async function readLines(
  path: string,
  onLine: (line: string) => void,
  writerEnded?: Promise<unknown>,
): Promise<void> {
  let growing = writerEnded !== undefined;
  const ended = new AbortController();
  const stopFollowing = (): void => ended.abort();
  writerEnded?.then(stopFollowing, stopFollowing);

  const splitter = new LineSplitter(MAX_OUTPUT_LINE_BYTES, onLine);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = await open(path);
  try {
    for (;;) {
      const { bytesRead } = await file.read(chunk);
      if (bytesRead > 0) splitter.push(chunk.subarray(0, bytesRead));
      else if (!growing) break;
      else growing = await sleep(POLL_MS, true, { signal: ended.signal }).catch(() => false);
    }
    splitter.end();
  } finally {
    await file.close();
  }
}

/** A log's lines, a chunk's worth at a time. One that is too long is cut off: to skip it would shift the numbers. */
export function lineBatches(path: string): Generator<string[]> {
  return batchesOf(path, MAX_LOG_LINE_BYTES);
}

/** The lines of a file of at most `maxBytes`. None is cut short, and a last one that has no end is given apart. */
export function* wholeLinesOf(path: string, maxBytes: number, onUnended = (_: string): void => {}): Generator<string> {
  requireSize(path, maxBytes);
  for (const lines of batchesOf(path, maxBytes, onUnended)) yield* lines;
}

/** Shared by all files: a chunk is split before the next read. */
const sharedChunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

function* batchesOf(path: string, maxLineBytes: number, onUnended?: (line: string) => void): Generator<string[]> {
  const lines: string[] = [];
  const keep = (line: string): number => lines.push(line);
  const splitter = new LineSplitter(maxLineBytes, keep, keep);
  const file = openSync(path, "r");
  try {
    for (let size = readSync(file, sharedChunk); size > 0; size = readSync(file, sharedChunk)) {
      splitter.push(sharedChunk.subarray(0, size));
      yield lines.splice(0);
    }
    splitter.end();
    if (!onUnended) yield lines;
    else for (const line of lines) onUnended(line);
  } finally {
    closeSync(file);
  }
}

/** `node:readline` would do, but that it holds a line of any length in memory. */
class LineSplitter {
  /** The start of a line that goes on in the next chunk. */
  private held = Buffer.alloc(0);
  private length = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
    private readonly onTooLong?: (start: string) => void,
  ) {}

  push(bytes: Buffer): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      if (this.length === 0) this.emit(bytes.toString("utf8", start, end));
      else {
        this.hold(bytes, start, end);
        this.end();
      }
      start = end + 1;
    }
    this.hold(bytes, start, bytes.length);
  }

  /** Ends the line that is held, if any. */
  end(): void {
    const { held, length } = this;
    this.length = 0;
    if (length > this.maxBytes) this.onTooLong?.(held.toString("utf8", 0, CHUNK_BYTES));
    else if (length > 0) this.emit(held.toString("utf8", 0, length));
  }

  private hold(bytes: Buffer, start: number, end: number): void {
    const { held, length } = this;
    this.length += end - start;
    if (this.length > this.maxBytes) return;
    if (this.length > held.length) {
      // Generously: the system backs these pages only once they are written to.
      this.held = Buffer.allocUnsafeSlow(Math.min(16 * this.length, this.maxBytes));
      held.copy(this.held, 0, 0, length);
    }
    bytes.copy(this.held, length, start, end);
  }

  private emit(line: string): void {
    this.onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  }
}
