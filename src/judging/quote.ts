import { MASK, Secrets } from "../system/redact.ts";

/** The line on which a quote starts in a text, whatever the whitespace and line ends of either. */
export function locateQuote(text: string, quote: string): number | undefined {
  return quoteFinder(text)(quote);
}

type Finder = (quote: string) => number | undefined;

/** For many quotes in one text, which is then prepared once. A model that was shown it masked quotes it so. */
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

function finderIn(text: string): Finder {
  const lines = text.split(/\r\n?|\n/).map(squeezed);
  const whole = lines.join("");
  let length = 0;
  const ends = lines.map((line) => {
    length += line.length;
    return length;
  });

  const find = (quote: string): number | undefined => {
    const wanted = squeezed(quote);
    const start = wanted === "" ? -1 : whole.indexOf(wanted);
    return start < 0 ? undefined : ends.findIndex((end) => end > start) + 1;
  };
  // A quote taken from a diff may bring its marks along.
  return (quote) => find(quote) ?? find(quote.replace(/^\+/gm, ""));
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
