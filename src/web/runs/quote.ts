import { type Span, spansOfQuote } from "../../judging/quote.ts";
import type { Secrets } from "../../system/redact.ts";
import type { QuotedLine } from "../views.ts";

const LINES_AROUND = 3;
/** Of what is not quoted, on either side of what is. */
const MAX_SURROUNDING_LENGTH = 400;

/** The lines that hold a quote, with a few around each piece of it. None if it is not in the text. */
export function quotedLines(whole: string, quote: string, secrets: Secrets): QuotedLine[] {
  const unmasked = whole.replace(/\r\n?/g, "\n").trimEnd();
  // Before it is cut, since a few lines of a key no longer show what they are.
  const text = secrets.mask(unmasked);
  const spans = spansOfQuote(text, secrets.mask(quote));
  const lines = linesOf(
    text,
    spans.length > 0 ? spans : sameLinesIn(text, linesOf(unmasked, spansOfQuote(unmasked, quote))),
  );
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(index - LINES_AROUND, 0), index + LINES_AROUND + 1).some(isQuoted);
  return lines.filter((_, index) => isNear(index));
}

function linesOf(text: string, spans: Span[]): QuotedLine[] {
  return spansOfLines(text).map(({ start, end }, index) => {
    const edges = spans
      .filter((span) => span.start < end && span.end > start)
      .flatMap((span) => [Math.max(span.start, start), Math.min(span.end, end)]);
    const parts = [start, ...edges].map((from, place) => text.slice(from, edges[place] ?? end));
    return { number: index + 1, parts: parts.map((part, place) => (place % 2 ? part : shortened(part))) };
  });
}

/** For a quote that a mask has hidden in part. */
function sameLinesIn(text: string, lines: QuotedLine[]): Span[] {
  return spansOfLines(text).filter((_, index) => lines[index] && isQuoted(lines[index]));
}

function spansOfLines(text: string): Span[] {
  let start = 0;
  return text.split("\n").map(({ length }) => {
    const span = { start, end: start + length };
    start = span.end + 1;
    return span;
  });
}

function isQuoted({ parts }: QuotedLine): boolean {
  return parts.length > 1;
}

function shortened(part: string): string {
  if (part.length <= 2 * MAX_SURROUNDING_LENGTH) return part;
  return `${part.slice(0, MAX_SURROUNDING_LENGTH)} […] ${part.slice(-MAX_SURROUNDING_LENGTH)}`;
}
