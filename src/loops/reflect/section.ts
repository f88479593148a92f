/** A part of the prompt: one JSON object to a line, so that no text in it can pass for anything but a value. */
export interface Section {
  text: string;
  /** Of the items that have one. */
  ids: string[];
  omitted: number;
  tokens: number;
}

export interface Detail {
  /** The most characters of one text. */
  length: number;
  examples: number;
}

const DETAILS: Detail[] = [
  { length: 600, examples: 3 },
  { length: 450, examples: 2 },
  { length: 360, examples: 1 },
  { length: 210, examples: 1 },
  { length: 120, examples: 1 },
];

/** Detail is given up before an item is, and the last items before the first. */
export function section<Item>(
  items: readonly Item[],
  maxTokens: number,
  describe: (item: Item, detail: Detail) => { id?: string; [field: string]: unknown },
): Section {
  let fitted: Section = { text: "", ids: [], omitted: items.length, tokens: 0 };
  for (const detail of DETAILS) {
    if (fitted.omitted === 0) break;
    fitted = { text: "", ids: [], omitted: items.length, tokens: 0 };
    for (const item of items) {
      const entry = describe(item, detail);
      // Escaped, a run of backticks cannot lengthen the fence that the section stands in.
      const line = `${JSON.stringify(entry).replaceAll("```", "``\\u0060")}\n`;
      // An id is in the reply's schema too.
      const tokens = fitted.tokens + mostTokens(line + (entry.id ?? ""));
      if (tokens > maxTokens) break;
      const ids = entry.id ? [...fitted.ids, entry.id] : fitted.ids;
      fitted = { text: fitted.text + line, ids, omitted: fitted.omitted - 1, tokens };
    }
  }
  return fitted;
}

/** A token is at least a byte, which hashes and rare scripts come close to. Only plain words are counted as cheaper. */
function mostTokens(text: string): number {
  const words: string[] = text.match(/ ?[a-z]{3,}/g) ?? [];
  return words.reduce((tokens, word) => tokens - Math.floor(word.length / 2), Buffer.byteLength(text));
}
