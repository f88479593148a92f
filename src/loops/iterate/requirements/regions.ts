import { RULER } from "../../../system/bullets.ts";
import { isItem, type MarkdownLine, wordsOf } from "./markdown.ts";

/** The lines under a heading or a label such as `**Acceptance criteria:**`, which says what they are. */
export interface Region {
  kind: "criteria" | "steps" | "manual" | "other";
  label: MarkdownLine;
  /** The label's words, without what follows them on its line. */
  name: string;
}

const LEAD = String.raw`^[^\p{L}]{0,12}`;
const CRITERIA = new RegExp(
  String.raw`${LEAD}(?:epic [\d.:]+ )?(?:acceptance(?: criteria| scenarios)?|(?:success|exit|completion) criteria|definition of done|done when)(?: checklist)?\s*(?:[(（].*|[^\p{L}]*)$`,
  "iu",
);
/** How a plan, and an epic of BMAD's, close. */
const CLOSING = /^(?:(?:final )?verification|compatibility requirements)\b/i;
const STEPS = new RegExp(String.raw`${LEAD}(?:\p{L}+ )?(?:(?:sub-?)?tasks|steps|plan)\b`, "iu");
const CHECK = String.raw`(?:test(?:s|ing)?|verif(?:y|ication)|validat(?:e|ion)|checks?|inspect(?:ion)?|smoke|QA)\b`;
/** `Step 2:` or `T022 [P] [US1]`. */
const ID = String.raw`(?:(?:step |task |\p{L}{1,8}-?)[\d.]+\W+(?:(?:P|US\d+)\]\W+){0,4})?`;
/** What is checked. With a clause in it, as in "that rows sort manually too", the adverb may be that clause's. */
const OBJECT = String.raw`(?:(?!\b(?:that|can|when|if)\b).){0,200}`;
const BY_HAND = String.raw`\b(?:manually|by hand)\b`;
/** A check by hand, and not a feature such as "reorder them manually" or "a manual override". */
const MANUAL = new RegExp(
  [
    String.raw`${LEAD}${ID}(?:manual(?:ly)?(?:\s*[:：]|$|(?: \S+)? ${CHECK})|${CHECK}(?:${OBJECT}${BY_HAND}|.{0,200}${BY_HAND}\W*$))`,
    String.raw`[([](?:requires )?manual(?:ly)?(?:[)\],:;]| ${CHECK})`,
    String.raw`\bmanually (?:test|verifi|check)ed|\b(?:test|verifi|check)ed (?:manually|by hand)`,
  ].join("|"),
  "iu",
);
const BY_HAND_AT_ALL = new RegExp(String.raw`\bmanual\b|${BY_HAND}`, "i");
const CHECK_AT_ALL = new RegExp(String.raw`\b${CHECK}`, "i");
const LABEL =
  /^\s*(?:\*\*([^*]{1,80}?)(?:[:：]\*\*|\*\*\s*(?:[:：]|$))|[_*]?(\p{L}+(?: \p{L}+){0,2})[_*]?[:：][_*]?$)/u;
/** A plan of ralphex's ends with what is left to people. */
export const POST_COMPLETION = /^post-completion$/i;
/** Gherkin's, which go on with the criterion before. */
export const GOES_ON = /^(?:when|then|and|but)\b/i;

/** For a region outside any requirement. Within a task, what is under "Verification" is a step. */
export function describesDone(region: Region | undefined): boolean {
  return region?.kind === "criteria" || CLOSING.test(region?.name ?? "");
}

export function isManual(words: string): boolean {
  return MANUAL.test(words);
}

/** It speaks of a check and of doing something by hand, in an order that code does not know. */
export function mayBeManual(words: string): boolean {
  return BY_HAND_AT_ALL.test(words) && CHECK_AT_ALL.test(words) && !/\b(?:that|can)\b/i.test(words);
}

/** The region of each line that has one. A label is in its own, and one that says nothing new changes nothing. */
export function regionsOf(lines: readonly MarkdownLine[]): Map<MarkdownLine, Region> {
  const regions = new Map<MarkdownLine, Region>();
  let open: Region[] = [];
  for (const [index, line] of lines.entries()) {
    const name = labelOf(line);
    const isGrouped = (region: Region): boolean => startsWithLabel(lines, index - (line.number - region.label.number));
    if (line.text && !line.isLiteral) open = open.filter((region) => goesOn(region, line, name, isGrouped));
    const kind = name === undefined ? undefined : kindOf(name);
    const outer = open.at(-1);
    const isNews = kind !== "other" || (!isItem(line) && (outer === undefined || outer.kind === "other"));
    if (kind && name !== undefined && isNews) open.push({ kind, label: line, name });
    const region = open.at(-1);
    if (region) regions.set(line, region);
  }
  return regions;
}

/** The boxes that are for a person: by their own words, their region's, or those of a box that they are under. */
export function manualAmong(lines: readonly MarkdownLine[], regions: Map<MarkdownLine, Region>): Set<MarkdownLine> {
  const manual = new Set<MarkdownLine>();
  let outer: MarkdownLine | undefined;
  for (const line of lines) {
    if (outer && line.text && !line.isLiteral && line.indent <= outer.indent) outer = undefined;
    if (!line.box) continue;
    if (!outer && isManual(wordsOf(line))) outer = line;
    if (outer || regions.get(line)?.kind === "manual") manual.add(line);
  }
  return manual;
}

function labelOf(line: MarkdownLine): string | undefined {
  if (line.isLiteral || line.box || !line.text) return undefined;
  if (line.heading) return line.heading.title;
  const words = wordsOf(line).slice(0, 200);
  const [known = ""] = words.split(/[:：]/);
  if (CRITERIA.test(known)) return known;
  const [, bold, plain] = LABEL.exec(isItem(line) ? line.text.replace(/^\s*\S+/, "") : line.text) ?? [];
  return bold ?? plain;
}

function kindOf(name: string): Region["kind"] {
  if (CRITERIA.test(name)) return "criteria";
  if (isManual(name) || POST_COMPLETION.test(name)) return "manual";
  return STEPS.test(name) ? "steps" : "other";
}

function goesOn(
  region: Region,
  line: MarkdownLine,
  name: string | undefined,
  isGrouped: (region: Region) => boolean,
): boolean {
  const { label, kind } = region;
  if (label.heading) return (line.heading?.level ?? Infinity) > label.heading.level;
  if (line.heading || RULER.test(line.text)) return false;
  if (isItem(label)) return line.indent > label.indent;
  if (line.indent < label.indent) return false;
  if (name === undefined || isItem(line) || line.indent > label.indent) return true;
  const isPartOfIt = /\d|^(?:given|scenario)\b/i.test(name) || GOES_ON.test(name) || isGrouped(region);
  return kind === "criteria" && kindOf(name) === "other" && isPartOfIt;
}

/** Whether the label at `index` has labels of its own under it, such as "Backend:" and "Frontend:". */
function startsWithLabel(lines: readonly MarkdownLine[], index: number): boolean {
  const first = lines.slice(index + 1, index + 4).find(({ text }) => text);
  const name = first && !isItem(first) ? labelOf(first) : undefined;
  const isAlone = (line: MarkdownLine | undefined): boolean => !/[:：]\W{0,8}\w/.test(line?.text ?? "");
  return name !== undefined && !/\d/.test(name) && isAlone(lines[index]) && isAlone(first);
}
