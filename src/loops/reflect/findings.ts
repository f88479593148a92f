import { localTime } from "../../memory/days.ts";
import type { Flags } from "../../memory/flags.ts";
import { count } from "../../system/text.ts";
import type { Pattern, Scan } from "../../transcripts/scan-types.ts";

/** What the window's logs and the person's flags show. */
export interface Findings extends Scan {
  since: number;
  flags: Flags;
}

export function patternsOf({ flags, patterns }: Findings): Pattern[] {
  return [...flags.patterns, ...patterns];
}

export function describeReading({ sessions, since, read }: Findings): string {
  const { date, clock } = localTime(since);
  const skipped = [
    read.tornLines > 0 && count(read.tornLines, "torn line"),
    read.unknownRecords > 0 && count(read.unknownRecords, "unknown record"),
    read.unreadable.length > 0 && count(read.unreadable.length, "unreadable file"),
  ].filter(Boolean);
  const reading = `Read ${count(sessions.length, "session")} in ${count(read.files, "file")}, since ${date} ${clock}.`;
  return skipped.length > 0 ? `${reading} Skipped ${skipped.join(", ")}.` : reading;
}
