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

const LEAST: Detail = { length: 120, examples: 1 };
const RICHER: Detail[] = [
  { length: 240, examples: 1 },
  { length: 400, examples: 2 },
  { length: 600, examples: 3 },
];

interface PromptLine {
  id: string | undefined;
  text: string;
  tokens: number;
}

/** As many of the items as fit in the least detail. What room is left goes to more detail, the first items' first. */
export function section<Item>(
  items: readonly Item[],
  maxTokens: number,
  describe: (item: Item, detail: Detail) => { id?: string; [field: string]: unknown },
): Section {
  const lines: PromptLine[] = [];
  let tokens = 0;
  const place = (item: Item, index: number, detail: Detail): boolean => {
    const line = lineOf(describe(item, detail));
    const total = tokens - (lines[index]?.tokens ?? 0) + line.tokens;
    if (total > maxTokens) return false;
    lines[index] = line;
    tokens = total;
    return true;
  };
  const end = items.findIndex((item, index) => !place(item, index, LEAST));
  const shown = end < 0 ? items : items.slice(0, end);
  for (const detail of RICHER) for (const [index, item] of shown.entries()) place(item, index, detail);

  const text = lines.map((line) => line.text).join("");
  return { text, ids: lines.flatMap(({ id }) => id ?? []), omitted: items.length - shown.length, tokens };
}

function lineOf(entry: { id?: string }): PromptLine {
  // Escaped, a run of backticks cannot lengthen the fence that the section stands in.
  const text = `${JSON.stringify(entry).replaceAll("```", "``\\u0060")}\n`;
  // An id is in the reply's schema too.
  return { id: entry.id, text, tokens: mostTokens(entry.id ? `${text}"${entry.id}",` : text) };
}

/** A token is at least a byte, which hashes and rare scripts come close to. Only plain words are counted as cheaper. */
function mostTokens(text: string): number {
  const words: string[] = text.match(/ ?[a-z]{3,}/g) ?? [];
  return words.reduce((tokens, word) => tokens - Math.floor(word.length / 2), Buffer.byteLength(text));
}
