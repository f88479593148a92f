import { BULLET_OR_SMALL_NUMBER, RULER } from "../../system/bullets.ts";
import { structureIn } from "../reading/account.ts";
import { type Doubt, type Draft, type Layout, POINTS } from "./draft.ts";
import {
  criterionSections,
  doubtsOfGrades,
  doubtsOfLists,
  doubtsOfPeers,
  doubtsOfPoints,
  HEADING,
  NUMBERING,
  sectionsOf,
  underHeadings,
} from "./headings.ts";
import { doubtsOfMarks, doubtsOfNotes, doubtsOfNumbers } from "./marks.ts";
import { draftOf, withBareWeights } from "./notes.ts";
import { tablesIn } from "./table.ts";

const ITEM = new RegExp(String.raw`^\s*${BULLET_OR_SMALL_NUMBER}\s*(?:\[[ xX]\]\s*)?(.*)$`);
/** Unlike a skill's, it must start with a key: a rubric may open with a rule. */
const FRONT_MATTER = /^---\n[\w-]+:[\s\S]*?\n---(?=\n|$)/;
/** Comments and code blocks, closed or not. */
const UNREAD = /<!--[\s\S]*?(?:-->|$(?![\s\S]))|^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;
/** Items, rows and headings. Each is compared with all the others. */
const MAX_PARTS = 400;

interface Line {
  line: number;
  text: string;
}

export interface Item extends Line {
  /** Its further lines. */
  below: Line[];
  isFirst: boolean;
}

/** The criteria of the lists, tables and headings of a Markdown text, in its order. */
export function markdownLayout(source: string): Layout {
  const lines = readableLines(source);
  const items = itemsIn(lines);
  const tables = tablesIn(lines);
  const fromItems = withBareWeights(items.map(({ line, text }) => draftOf(line, text)));
  const listed = [...fromItems, ...tables.flatMap(({ drafts }) => drafts)];
  const sections = sectionsOf(lines);
  const excess = [...listed, ...sections.map(({ heading }) => heading)][MAX_PARTS];
  if (excess)
    return { drafts: [], leftOut: [], doubts: [{ line: excess.line, what: "more parts than code compares" }] };
  const own = criterionSections(sections, listed);
  const fromHeadings = own.map(({ heading, prose }) => ({
    ...heading,
    text: [heading.text.replace(/:$/, ""), prose].filter(Boolean).join(": "),
  }));

  const below = items.flatMap((item) => item.below);
  const headings = sections.map(({ heading }) => heading);
  const placed = new Set([
    ...[...items, ...below, ...headings].map(({ line }) => line),
    ...tables.flatMap((table) => table.lines),
  ]);
  const isLoose = ({ line, text }: Line): boolean => !placed.has(line) && /[\p{L}\d]/u.test(text);
  const isOwn = ({ line }: Line): boolean => own.some(({ heading, end }) => line > heading.line && line < end);
  const loose = numbered(lines).filter(isLoose);
  const rows = new Set(structureIn(lines.join("\n")));
  const starts = [...items.filter(({ isFirst }) => isFirst), ...tables.flatMap(({ drafts }) => drafts.slice(0, 1))];
  const leadsIn = ({ line, text }: Line): boolean => {
    const next = line + 1 + lines.slice(line, line + 3).findIndex((one) => one.trim() !== "");
    return /[:：][\s*_]*$/.test(text) && items.some((item) => item.line === next);
  };
  const hasPoints = ({ line }: Line): boolean =>
    POINTS.test(lines[line - 1] ?? "") || tables.some((table) => table.hasPoints && table.lines.includes(line));
  const pointed = listed.filter((draft) => draft.weight !== undefined && hasPoints(draft));
  const nested = below.flatMap(({ line, text }) => (ITEM.test(text) ? draftOf(line, `, ${ITEM.exec(text)?.[1]}`) : []));
  const subitems = nested.filter(({ text }) => text !== "").map((one) => ({ ...one, text: one.text.slice(2) }));
  const [title] = headings.filter(({ line }) => /^#\s/.test(lines[line - 1] ?? ""));
  const titles = headings.map((one) => ({ ...one, text: one.text.replace(NUMBERING, "") }));

  const doubts = [
    ...tables.flatMap((table) => table.doubts),
    ...doubtsOfLists(sections, starts),
    ...doubtsOfPeers(sections, own),
    ...doubtsOfPoints(sections, pointed),
    ...doubtsOfGrades(sections, listed),
    ...doubtsOfNumbers(listed, pointed),
    ...doubtsOfNotes(fromItems),
    ...doubtsOfNotes(
      tables.flatMap(({ drafts }) => drafts.map((row) => ({ ...row, text: row.text.split(": ")[0] ?? "" }))),
    ),
    ...doubtsOfNotes(headings.filter((one) => one !== title && one.weight !== undefined)),
    ...doubtsOfMarks([...listed, ...subitems, ...titles, ...loose]),
    ...doubted(subitems, "a weight within a criterion", ({ weight }) => weight !== undefined),
    ...doubted(
      titles,
      "a number in a heading",
      ({ line, text, weight }) => line !== title?.line && weight === undefined && /(?<!\p{L})\d/u.test(text),
    ),
    ...doubted(loose, "words that say what a list is", leadsIn),
    ...doubted(loose, "a row of no table", ({ line }) => rows.has(line)),
    ...doubted(loose, "a number outside the criteria", (one) => !isOwn(one) && /\d/.test(one.text)),
  ];
  const shown = numbered(source.replace(/<!--[\s\S]*?-->/g, blank).split("\n"));
  const leftOut = shown.filter((one) => isLoose(one) && !(isOwn(one) && lines[one.line - 1])).map(({ line }) => line);
  const drafts = underHeadings(sections, [...listed, ...fromHeadings]);
  const unread = drafts.length === 0 ? leftOut.slice(0, 1) : [];
  return { drafts, leftOut, doubts: [...doubts, ...unread.map((line) => ({ line, what: "text with no list" }))] };
}

/** With front matter, comments and code left blank. */
export function readableLines(source: string): string[] {
  return source.replace(FRONT_MATTER, blank).replace(UNREAD, blank).replaceAll("\t", "    ").split("\n");
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, "");
}

function numbered(lines: readonly string[]): Line[] {
  return lines.map((text, index) => ({ line: index + 1, text }));
}

function doubted(lines: readonly Draft[], what: string, isDoubtful: (one: Draft) => boolean): Doubt[] {
  return lines.filter(isDoubtful).map(({ line }) => ({ line, what }));
}

/** Each item of a list is a criterion, and whatever is indented below it is part of its text. */
export function itemsIn(lines: readonly string[]): Item[] {
  const items: Item[] = [];
  let open: { indent: number; item: Item } | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const indent = line.length - line.trimStart().length;
    const text = RULER.test(line) ? undefined : ITEM.exec(line)?.[1];
    const isBreak = /^[#|]|:\W*$/.test(line) || HEADING.test(line) || RULER.test(line);
    const isWrapped = text === undefined && lines[index - 1]?.trim() !== "" && !isBreak;
    if (open && (indent >= open.indent + 2 || isWrapped)) {
      open.item.text += ` ${line.trim()}`;
      open.item.below.push({ line: index + 1, text: line });
    } else if (text === undefined) open = undefined;
    else {
      const item = { line: index + 1, text, below: [], isFirst: !open };
      items.push(item);
      open = { indent, item };
    }
  }
  return items;
}
