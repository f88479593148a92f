import { closeSync, openSync, readSync } from "node:fs";
import { MEGABYTE } from "../system/files.ts";

const CHUNK_BYTES = 64 * 1024;
/** A longer line is cut off, and so counts as torn. It is never dropped: that would shift the numbers after it. */
const MAX_LINE_CHUNKS = (16 * MEGABYTE) / CHUNK_BYTES;
const NEWLINE = 0x0a;

/** Shared by all files: the lines of a chunk are decoded before the next read. */
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** A file's lines, a chunk's worth at a time. */
export function* lineBatches(path: string): Generator<string[]> {
  const file = openSync(path, "r");
  try {
    let unfinished: Buffer[] = [];
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      const bytes = chunk.subarray(0, size);
      const lines: string[] = [];
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        if (unfinished.length === 0) lines.push(bytes.toString("utf8", start, end));
        else lines.push(decode([...unfinished, bytes.subarray(0, end)]));
        unfinished = [];
        start = end + 1;
      }
      if (start < size && unfinished.length <= MAX_LINE_CHUNKS) unfinished.push(Buffer.from(bytes.subarray(start)));
      yield lines;
    }
    if (unfinished.length > 0) yield [decode(unfinished)];
  } finally {
    closeSync(file);
  }
}

function decode(pieces: Buffer[]): string {
  return Buffer.concat(pieces.length > MAX_LINE_CHUNKS ? pieces.slice(0, 1) : pieces).toString();
}
