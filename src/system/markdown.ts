import type { Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { count } from "./text.ts";

// The parser's time grows with the square of each of these.
const MAX_LINES = 5000;
const MAX_DEPTH = 32;
const MAX_CONTAINER_MARKS = 5000;
const MAX_INLINE_MARKS = 10_000;
const MAX_PARAGRAPH_MARKS = 1000;
/** From each `<` and `]` it may read to the end of the paragraph, in search of the end of a tag or link. */
const MAX_LOOKAHEAD = 10_000_000;

/** The marks of quotes and list items that open a line. */
const CONTAINERS = /^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?![^ \t])))*/;
const CONTAINER_MARK = /[-+*>.)]/g;
const INLINE_MARK = /[*_[\]`<]/g;

type ParsedMarkdown = { kind: "parsed"; root: Root } | { kind: "too complex"; excess: string };

/** CommonMark's tree of a text with Unix line ends. */
export function parseMarkdown(text: string): ParsedMarkdown {
  const excess = excessOf(text.split("\n"));
  return excess ? { kind: "too complex", excess } : { kind: "parsed", root: fromMarkdown(text) };
}

function excessOf(lines: readonly string[]): string | undefined {
  if (lines.length > MAX_LINES) return `it has over ${count(MAX_LINES, "line")}`;
  let [containerMarks, inlineMarks, paragraphMarks, searches, lookahead] = [0, 0, 0, 0, 0];
  for (const [index, line] of lines.entries()) {
    const opening = CONTAINERS.exec(line)?.[0] ?? "";
    const depth = opening.match(CONTAINER_MARK)?.length ?? 0;
    // A list also nests by its indent, which takes two columns a level.
    if (depth > MAX_DEPTH || opening.replaceAll("\t", "    ").length > 8 * MAX_DEPTH) {
      return `line ${index + 1} is nested over ${MAX_DEPTH} deep`;
    }
    const marks = line.slice(opening.length).match(INLINE_MARK)?.length ?? 0;
    containerMarks += depth;
    inlineMarks += marks;
    if (/^[ \t]*$/.test(line)) [paragraphMarks, searches] = [0, 0];
    paragraphMarks += marks;
    searches += line.match(/[<\]]/g)?.length ?? 0;
    lookahead += searches * line.length;
    if (paragraphMarks > MAX_PARAGRAPH_MARKS) {
      return `the paragraph at line ${index + 1} has over ${count(MAX_PARAGRAPH_MARKS, "mark")} of links, emphasis and code`;
    }
  }
  if (containerMarks > MAX_CONTAINER_MARKS)
    return `it has over ${count(MAX_CONTAINER_MARKS, "mark")} of lists and quotes`;
  if (inlineMarks > MAX_INLINE_MARKS)
    return `it has over ${count(MAX_INLINE_MARKS, "mark")} of links, emphasis and code`;
  return lookahead > MAX_LOOKAHEAD ? "its paragraphs are too long for so many tags and links" : undefined;
}
