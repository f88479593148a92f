import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { MEGABYTE } from "./files.ts";

/** A longer line is skipped, so that memory stays flat whatever a program prints. */
const MAX_LINE_BYTES = 8 * MEGABYTE;
const CHUNK_BYTES = 64 * 1024;
const POLL_MS = 100;
const NEWLINE = 0x0a;

/**
 * Streams a file's lines, without their line ends.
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

  const splitter = new LineSplitter(onLine);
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

/** `node:readline` would do, but that it holds a line of any length in memory. */
class LineSplitter {
  // The system backs these pages only once they are written to.
  private readonly line = Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
  private length = 0;

  constructor(private readonly onLine: (line: string) => void) {}

  push(bytes: Buffer): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.hold(bytes, start, end);
      this.emit();
      start = end + 1;
    }
    this.hold(bytes, start, bytes.length);
  }

  end(): void {
    if (this.length > 0) this.emit();
  }

  private hold(bytes: Buffer, start: number, end: number): void {
    if (this.length + end - start <= MAX_LINE_BYTES) bytes.copy(this.line, this.length, start, end);
    this.length += end - start;
  }

  private emit(): void {
    const { length } = this;
    this.length = 0;
    if (length > MAX_LINE_BYTES) return;
    const line = this.line.toString("utf8", 0, length);
    this.onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  }
}
