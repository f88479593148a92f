import { setImmediate as letSignalsIn } from "node:timers/promises";
import type { LogFormat, LogReader } from "../../../agents/log-events.ts";
import { asList, type Fields, isFields } from "../../../system/fields.ts";
import { lineBatches } from "../../../system/lines.ts";
import { parseJson } from "../../../system/text.ts";
import { JsonDocument } from "./json-document.ts";
import { openPlainText } from "./readers/plain-text.ts";
import type { Thread } from "./thread.ts";

/** About a megabyte, or a few hundredths of a second. */
const BATCHES_BETWEEN_PAUSES = 16;

interface LineReader {
  push(line: string, number: number): void;
  flush?(): void;
}

/** Streams one file into its thread, whatever its format, and stops as soon as it proves to be of no concern. */
export async function readLog(thread: Thread, formats: readonly LogFormat[], signal: AbortSignal): Promise<void> {
  let reader: LineReader | undefined;
  let number = 0;
  let batches = 0;
  for (const lines of lineBatches(thread.log.path)) {
    for (const line of lines) {
      number++;
      // `trimStart` also removes a byte order mark.
      const text = reader ? line : line.trimStart();
      if (text) reader ??= readerFor(text, thread, formats);
      reader?.push(text, number);
      if (thread.isForeign) return;
    }
    if (batches++ % BATCHES_BETWEEN_PAUSES === 0) await letSignalsIn(undefined, { signal });
  }
  reader?.flush?.();
}

function readerFor(firstLine: string, thread: Thread, formats: readonly LogFormat[]): LineReader {
  if (firstLine.includes("\0")) throw new Error("It is not UTF-8 text.");
  const records = new RecordReader(thread, formats);
  if (/^[{[]\s*$/.test(firstLine)) return new JsonDocument((raw, line) => records.push(raw, line));
  const first = parseJson(firstLine);
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(thread.log.path) || (isFields(first) && formatOf(first, thread, formats));
  return isJson ? records : plainTextReader(thread);
}

function formatOf(record: Fields, { log }: Thread, formats: readonly LogFormat[]): LogFormat | undefined {
  return formats.find((format) => format.recognises(record, log.path));
}

function plainTextReader(thread: Thread): LineReader {
  const read = openPlainText(thread.log.path, Math.min(thread.log.modifiedAt, thread.window.until));
  thread.agent = "text";
  thread.identify({ type: "identity", names: [] });
  return {
    push(raw, line) {
      const { at, events } = read(raw);
      if (raw.trim()) thread.take(events, { file: thread.log.name, line, raw, at });
    },
  };
}

class RecordReader implements LineReader {
  private opened: { format: LogFormat; read: LogReader } | undefined;
  /** A record without a time has that of the one before. */
  private at = Number.NaN;

  constructor(
    private readonly thread: Thread,
    private readonly formats: readonly LogFormat[],
  ) {}

  push(raw: string, line: number): void {
    const record = parseJson(raw);
    if (record === undefined) this.thread.tornLines += raw.trim() ? 1 : 0;
    else if (!isFields(record)) this.thread.unknownRecords++;
    else {
      this.take(record, raw, line);
      // A whole document on one line.
      for (const message of asList(record.messages)) this.take(message, raw, line);
    }
  }

  private take(record: Fields, raw: string, line: number): void {
    this.opened ??= this.open(record);
    const events = this.opened?.read(record);
    if (!this.opened || !events) {
      this.thread.unknownRecords++;
      return;
    }
    this.at = this.opened.format.timeOf(record) || this.at;
    this.thread.take(events, { file: this.thread.log.name, line, raw, at: this.at });
  }

  private open(record: Fields): RecordReader["opened"] {
    const format = formatOf(record, this.thread, this.formats);
    if (!format) return undefined;
    this.thread.agent = format.agent;
    return { format, read: format.open(this.thread.log.path) };
  }
}
