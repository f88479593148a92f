import { stripVTControlCharacters } from "node:util";

/** Removes whatever a terminal would obey instead of showing. Line feeds and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** For whoever reads code before it runs, and has to see what `printable` would drop, and what has no width. */
export function spelledOut(text: string): string {
  const spelled = (character: string): string => `‹U+${character.codePointAt(0)?.toString(16).padStart(4, "0")}›`;
  return text.replace(/\r(?!\n)|[^\P{Cc}\r\n\t]|[\u200b\u202a-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]/gu, spelled);
}

/** Text pasted from a page or a word processor has no-break spaces, which look like any other. Places are kept. */
export function withPlainSpaces(text: string): string {
  return text.replace(/[\u00a0\u2007\u202f]/g, " ");
}

/** One printable line of at most `maxLength` characters. */
export function oneLine(text: string, maxLength = 200): string {
  const line = printable(text.slice(0, maxLength * 20))
    .replace(/\s+/g, " ")
    .trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

/** Keeps both ends of a long text, and says how much is missing between them. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2);
  return `${text.slice(0, half)}\n[… ${text.length - 2 * half} characters left out …]\n${text.slice(-half)}`;
}

/** `a, b, c and 4 more`. */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** `1 round`, `2 rounds`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A Markdown code block that no content can close early. */
export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** For a line or a table cell of Markdown: others' words must not become links, images or HTML in a viewer. */
export function escaped(text: string): string {
  return text.replace(/[\\`*<[\]|]|(?<!\w)_/g, "\\$&");
}

/** Its cells stay text. */
export function markdownTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => escaped(oneLine(cell, 600))).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

/** Far more than real data has, and far less than overflows the stack of whatever walks it later. */
const MAX_JSON_DEPTH = 200;

/** Each value costs some hundred bytes once it is parsed, though it may take only two of the text. */
const MAX_JSON_VALUES = 1_000_000;

/** The value of a JSON text, or `undefined` if it is not JSON, nests too deep or holds too many values. */
export function parseJson(text: string, maxValues = MAX_JSON_VALUES): unknown {
  if (text.length > maxValues && countJsonValues(text) > maxValues) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_JSON_DEPTH && nestsDeeper(value, MAX_JSON_DEPTH) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** A value is the whole, or comes after a comma or an opening bracket. So an empty list or object counts as two. */
export function countJsonValues(text: string): number {
  let values = 1;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "," || character === "[" || character === "{") values++;
  }
  return values;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

function nestsDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsDeeper(inner, depth - 1)) return true;
  }
  return false;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
