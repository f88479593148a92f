import type { Flags } from "../../memory/flags.ts";
import { localTime } from "../../memory/local-time.ts";
import { count } from "../../system/text.ts";
import type { Pattern, Scan } from "../../transcripts/scan-types.ts";

/** What the window's logs and the person's flags show. */
export interface Reading extends Scan {
  since: number;
  flags: Flags;
}

export function patternsOf({ flags, patterns }: Reading): Pattern[] {
  return [...flags.patterns, ...patterns];
}

export function describeReading({ sessions, since, read }: Reading): string {
  const { date, clock } = localTime(since);
  const skipped = [
    read.tornLines > 0 && count(read.tornLines, "torn line"),
    read.unknownRecords > 0 && count(read.unknownRecords, "unknown record"),
    read.unreadable.length > 0 && count(read.unreadable.length, "unreadable file"),
  ].filter(Boolean);
  const what = `Read ${count(sessions.length, "session")} in ${count(read.files, "file")}, since ${date} ${clock}.`;
  return skipped.length > 0 ? `${what} Skipped ${skipped.join(", ")}.` : what;
}
