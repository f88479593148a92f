import { BULLET_OR_SMALL_NUMBER, RULER } from "../../system/bullets.ts";
import type { Draft, Refuse } from "./draft.ts";
import { HEADING, underHeadings } from "./headings.ts";
import { draftOf, withBareWeights } from "./notes.ts";
import { tableDrafts } from "./table.ts";

const ITEM = new RegExp(String.raw`^\s*${BULLET_OR_SMALL_NUMBER}\s*(?:\[[ xX]\]\s*)?(.*)$`);
/** Unlike a skill's, it must start with a key: a rubric may open with a rule. */
const FRONT_MATTER = /^---\n[\w-]+:[\s\S]*?\n---(?=\n|$)/;
/** Comments and code blocks, closed or not. */
const UNREAD = /<!--[\s\S]*?(?:-->|$(?![\s\S]))|^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;

/** The criteria of the lists, tables and headings of a Markdown text, in its order. */
export function markdownDrafts(source: string, refuse: Refuse): Draft[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, "");
  const lines = source.replace(FRONT_MATTER, blank).replace(UNREAD, blank).replaceAll("\t", "    ").split("\n");
  const listed = [...withBareWeights(listDrafts(lines, refuse)), ...tableDrafts(lines, refuse)];
  return underHeadings(lines, listed, refuse);
}

/** Each item of a list is a criterion, and whatever is indented below it is part of its text. */
function listDrafts(lines: readonly string[], refuse: Refuse): Draft[] {
  const items: { line: number; text: string }[] = [];
  let open: { indent: number; item: { text: string } } | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const indent = line.length - line.trimStart().length;
    const text = RULER.test(line) ? undefined : ITEM.exec(line)?.[1];
    const isBreak = /^[#|]|:\W*$/.test(line) || HEADING.test(line) || RULER.test(line);
    const isWrapped = text === undefined && lines[index - 1]?.trim() !== "" && !isBreak;
    if (open && (indent >= open.indent + 2 || isWrapped)) open.item.text += ` ${line.trim()}`;
    else if (text === undefined) open = undefined;
    else {
      const item = { line: index + 1, text };
      items.push(item);
      open = { indent, item };
    }
  }
  return items.map(({ line, text }) => draftOf(line, text, refuse));
}
