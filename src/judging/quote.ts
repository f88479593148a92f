import { MASK, Secrets } from "../system/redact.ts";

/** With the brackets or the comment that a model may put around it. */
const ELLIPSIS =
  /^[ \t]*(?:\/\/|\/\*|#|<!--)[ \t]*(?:\.{3}|…).*|(?:\/[/*] ?|[[(#] ?)?(?:\.{3,}|\. \. \.|…)(?: ?(?:\*\/|[\])]))?/m;
/** Fewer characters around an ellipsis would be found in any file. */
const MIN_ELIDED_LENGTH = 6;

/** What each line of a comment or a block quotation begins with, so that it stands in the middle of a wrapped sentence. */
const LEADER = /^[ \t]*(?:(?:>[ \t]*)+|(?:\/\/[/!]?|#+|\*|--|;+|%+)(?=\s))/gm;

type Finder = (quote: string) => number | undefined;

/**
 * Gives the line on which a quote starts in a text, whatever the layout of either and whatever an ellipsis leaves out.
 * A model that was shown the text masked quotes it so.
 */
export function quoteFinder(text: string, secrets: Secrets = new Secrets([])): Finder {
  const find = finderIn(text);
  let findMasked: Finder | undefined;
  return (quote) => {
    const line = find(quote);
    if (line !== undefined || !quote.includes(MASK)) return line;
    findMasked ??= finderIn(secrets.mask(text));
    return findMasked(secrets.mask(quote));
  };
}

/** A stretch of a text, from one offset up to another. */
export interface Span {
  start: number;
  end: number;
}

/** Where a quote stands in a text: one span, or one for each piece between its ellipses. None if it is not there. */
export function spansOfQuote(text: string, quote: string): Span[] {
  const spans = spansIn(text, quote);
  return spans.length > 0 ? spans : spansIn(withoutLeaders(text), withoutLeaders(quote));
}

function spansIn(text: string, quote: string): Span[] {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const { ends, spansOf } = searchable(lines);
  /** Of the first offset before which the text has so many characters that count. */
  const offsetAfter = (counted: number): number => {
    const index = ends.findIndex((end) => end >= counted);
    const [line = "", wanted] = [lines[index], counted - (ends[index - 1] ?? 0)];
    let [low, high] = [0, line.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (squeezed(line.slice(0, middle)).length >= wanted) high = middle;
      else low = middle + 1;
    }
    return lines.slice(0, index).join("").length + low;
  };
  const withMarks = (offset: number): number => offset + (/^\p{M}*/u.exec(text.slice(offset))?.[0].length ?? 0);
  return spansOf(quote).map(({ start, end }) => ({
    start: offsetAfter(start + 1) - 1,
    end: withMarks(offsetAfter(end)),
  }));
}

function finderIn(text: string): Finder {
  const find = lineFinder(text);
  let findBare: Finder | undefined;
  return (quote) => {
    const line = find(quote);
    if (line !== undefined) return line;
    findBare ??= lineFinder(withoutLeaders(text));
    return findBare(withoutLeaders(quote));
  };
}

/** Every offset stays as it is. */
function withoutLeaders(text: string): string {
  return text.replace(LEADER, ({ length }) => " ".repeat(length));
}

function lineFinder(text: string): Finder {
  const { ends, spansOf } = searchable(text.split(/\r\n?|\n/));
  return (quote) => {
    const [first] = spansOf(quote);
    return first && ends.findIndex((end) => end > first.start) + 1;
  };
}

/** Its offsets are those of the squeezed text. `ends` has one for each line. */
function searchable(lines: string[]): { ends: number[]; spansOf(quote: string): Span[] } {
  const short = lines.map(squeezed);
  const whole = short.join("");
  let length = 0;
  const ends = short.map((line) => {
    length += line.length;
    return length;
  });

  const find = (quote: string): Span[] | undefined => shortestStretch([squeezed(quote)], whole);
  const findElided = (quote: string): Span[] | undefined => {
    const pieces = quote.split(ELLIPSIS).map(squeezed);
    const isEnough = pieces.length > 1 && pieces.join("").length >= MIN_ELIDED_LENGTH;
    return isEnough ? shortestStretch(pieces, whole) : undefined;
  };
  const spansOf = (quote: string): Span[] => {
    // A quote taken from a diff may bring its marks along.
    const unmarked = quote.replace(/^\+/gm, "");
    return find(quote) ?? find(unmarked) ?? findElided(quote) ?? findElided(unmarked) ?? [];
  };
  return { ends, spansOf };
}

/** The pieces' places in the first stretch that holds them in their order and could be no shorter. */
function shortestStretch(pieces: string[], text: string): Span[] | undefined {
  const wanted = pieces.filter((piece) => piece !== "");
  const end = inOrder(wanted, text, 0)?.at(-1)?.end;
  if (end === undefined) return undefined;
  const start = wanted.reduceRight((next, piece) => text.lastIndexOf(piece, next - piece.length), end);
  return inOrder(wanted, text, start);
}

function inOrder(pieces: string[], text: string, from: number): Span[] | undefined {
  const spans: Span[] = [];
  for (const piece of pieces) {
    const last = spans.at(-1);
    const start = text.indexOf(piece, last?.end ?? from);
    if (start < 0) return undefined;
    // Dots that stand in the text too leave nothing out.
    if (last && /^\W{0,2}\.{3}\W{0,2}$/.test(text.slice(last.end, start))) last.end = start + piece.length;
    else spans.push({ start, end: start + piece.length });
  }
  return spans;
}

/** What is left of a text when layout counts for nothing. Models straighten typographic punctuation as they copy. */
export function squeezed(text: string): string {
  return text
    .normalize()
    .replace(/\s+/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐‑–—]/g, "-")
    .replaceAll("…", "...");
}
