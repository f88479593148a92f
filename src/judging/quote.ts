/** The line on which a quote starts in a text, whatever the whitespace and line ends of either. */
export function locateQuote(text: string, quote: string): number | undefined {
  return quoteFinder(text)(quote);
}

/** For many quotes in one text, which is then prepared once. */
export function quoteFinder(text: string): (quote: string) => number | undefined {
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
