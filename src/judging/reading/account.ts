import { z } from "zod";
import { BULLET_OR_NUMBER, RULER, TABLE_ROW } from "../../system/bullets.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { quoteFinder } from "../quote.ts";

/** Lines of a file, counted from 1. */
export interface Span {
  line: number;
  lastLine: number;
}

export interface Citation extends Span {
  quote: string;
}

const span = { line: z.int().min(1), lastLine: z.int().min(1) };

/** The fields by which a part of a reply says where it came from. */
export const citationFields = { ...span, quote: z.string() };

/** The fields by which a reply accounts for the rest of the file. */
export const accountFields = {
  leftOut: z.array(z.object({ ...span, reason: z.string().trim().min(1) })).default([]),
  unclear: z.array(z.object({ ...span, question: z.string().trim().min(1) })).default([]),
};

export type Account = z.output<z.ZodObject<typeof accountFields>>;

const ITEM = new RegExp(String.raw`^\s*(?:${BULLET_OR_NUMBER}\s*\S|\[[ xX]\]\s)`);
const NUMBERED_HEADING = /^\s*#{1,6}\s.*\d/;
const HEADING = /^\s*(#{1,6})\s/;
const UNDER_HEADER = /^(?=.*\|)(?=.*-)[-:|\s]+$/;
const FENCED = /^[ \t]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?^[ \t]*\1[`~]*[ \t]*$|<!--[\s\S]*?-->/gm;

export function linesIn(text: string): string[] {
  return text
    .replace(/^\ufeff/, "")
    .trimEnd()
    .split(/\r\n?|\n/);
}

/** The numbers of the lines that a reading has to account for: items, rows and numbered headings. */
export function structureIn(text: string): number[] {
  const prose = linesIn(text)
    .join("\n")
    .replace(FENCED, (hidden) => hidden.replace(/.+/g, ""));
  const isStructure = (line: string): boolean =>
    !RULER.test(line) && [ITEM, TABLE_ROW, NUMBERED_HEADING].some((pattern) => pattern.test(line.slice(0, 1000)));
  return prose.split("\n").flatMap((line, index) => (isStructure(line) ? index + 1 : []));
}

/** What code can see to be wrong with a reading: a quote that is not there, or lines that it passes over. */
export function faultsOfAccount(text: string, cited: readonly Citation[], account: Account): string[] {
  const lines = linesIn(text);
  const spans = [...cited, ...account.leftOut, ...account.unclear];
  const misplaced = spans.filter(({ line, lastLine }) => line > lastLine || line > lines.length);
  const misquoted = cited.filter(
    ({ line, lastLine, quote }) => quoteFinder(lines.slice(line - 1, lastLine).join("\n"))(quote) === undefined,
  );
  const missed = structureIn(text).filter((at) => {
    const end = reachOf(lines, at);
    return !spans.some(({ line, lastLine }) => line <= end && at <= lastLine);
  });
  return [
    ...misplaced.map(({ line, lastLine }) => `The file has no lines ${line} to ${lastLine}.`),
    ...misquoted.map((one) => `"${oneLine(one.quote, 60)}" is not in ${describeSpans([one])}.`),
    ...(missed.length > 0 ? [`Nothing accounts for ${describeSpans(spansOf(missed), 20)}.`] : []),
  ];
}

/** The last line that a heading or a table's header stands over. To account for what is under it is enough. */
function reachOf(lines: readonly string[], at: number): number {
  const rankOf = (line = ""): number => HEADING.exec(line)?.[1]?.length ?? Infinity;
  const rank = rankOf(lines[at - 1]);
  if (rank === Infinity) return UNDER_HEADER.test(lines[at] ?? "") ? at + 2 : at;
  const next = lines.findIndex((line, index) => index >= at && rankOf(line) <= rank);
  return next < 0 ? lines.length : next;
}

/** Numbers in a row become one span. */
export function spansOf(numbers: readonly number[]): Span[] {
  const spans: Span[] = [];
  for (const line of [...new Set(numbers)].sort((one, other) => one - other)) {
    const last = spans.at(-1);
    if (last?.lastLine === line - 1) last.lastLine = line;
    else spans.push({ line, lastLine: line });
  }
  return spans;
}

/** `line 3`, or `lines 3-5, 9`. */
export function describeSpans(spans: readonly Span[], most = 8): string {
  const parts = spans.map(({ line, lastLine }) => (line === lastLine ? `${line}` : `${line}-${lastLine}`));
  return `${/^\d+$/.test(parts.join()) ? "line" : "lines"} ${listSome(parts, most)}`;
}

/** `lines 3-5: links to other pages`, one for each entry. */
export function describeLeftOut({ leftOut }: Pick<Account, "leftOut">): string[] {
  return leftOut.map((entry) => `${describeSpans([entry])}: ${oneLine(entry.reason, 200).replace(/[.。]$/, "")}`);
}
