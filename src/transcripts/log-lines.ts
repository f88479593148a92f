import { closeSync, openSync, readSync } from "node:fs";
import { MEGABYTE } from "../system/files.ts";

/** A longer line is cut off, and so counts as torn. It is never dropped: that would shift the numbers after it. */
const MAX_LINE_BYTES = 16 * MEGABYTE;
const CHUNK_BYTES = 256 * 1024;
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
        if (start > 0) lines.push(bytes.toString("utf8", start, end));
        else lines.push(Buffer.concat([...unfinished, bytes.subarray(0, end)]).toString());
        start = end + 1;
      }
      if (start > 0) unfinished = [];
      const hasRoom = unfinished.length * CHUNK_BYTES < MAX_LINE_BYTES;
      if (start < size && hasRoom) unfinished.push(Buffer.from(bytes.subarray(start)));
      yield lines;
    }
    if (unfinished.length > 0) yield [Buffer.concat(unfinished).toString()];
  } finally {
    closeSync(file);
  }
}
