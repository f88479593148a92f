import { groupBy } from "../../../system/group-by.ts";
import { criteriaIn, type ListedCriterion } from "./criteria.ts";
import { isItem, type MarkdownLine, textOf, wordsOf } from "./markdown.ts";
import { dependenciesIn, priorityIn } from "./mentions.ts";
import { isManual, manualAmong, type Region, regionsOf } from "./regions.ts";
import type { Doubt, Requirement, Splice } from "./requirement.ts";
import { isStruckThrough, type State, shelvingOf, stateOf } from "./status.ts";

/** The lines of one requirement that goes whole to one builder: a story, or a plan's task. */
export interface Entry {
  /** Its heading, or its item in a list. */
  line: MarkdownLine;
  body: MarkdownLine[];
  /** The boxes of a story are its criteria unless it says otherwise, and those of a task are its steps. */
  kind: "story" | "task";
}

export interface EntryContent {
  content: Omit<Requirement, "id" | "title" | "group">;
  ticks: Splice[];
  /** Open boxes that are neither its criteria nor its steps, such as a reviewer's suggestions. */
  otherBoxes: MarkdownLine[];
  doubts: Doubt[];
}

interface Status {
  state: State | undefined;
  line: MarkdownLine;
  tick: Splice;
}

/** One with neither a box nor a status has nowhere else to be ticked. */
export const DONE_MARK = "✅";
const STATUS_LABEL = /^[\s#>*_-]{0,12}status[*_ ]{0,3}(?:[:：][\s*_]*|$)/i;
/** Further down, only a heading or bold text tells a status from a field that the story describes. */
const STATUS_LINES = 8;

/** `frontMatter` is that of a file which holds nothing else. */
export function readEntry({ line, body, kind }: Entry, frontMatter: MarkdownLine[] = []): EntryContent {
  const regions = regionsOf(body);
  const byHand = manualAmong(body, regions);
  const boxes = body.filter(({ box }) => box);
  const listed = listedCriteria(body, regions);
  const isHeaded = listed.some(({ lines: [first] }) => first && regions.get(first)?.label.heading);
  const roleOf = (box: MarkdownLine): Region["kind"] => {
    const said = regions.get(box)?.kind ?? "other";
    if (said !== "other") return said;
    return kind === "task" || /^step \d/i.test(wordsOf(box)) ? "steps" : isHeaded ? "other" : "criteria";
  };
  const unlabelled = boxes.filter((box) => roleOf(box) === "criteria" && regions.get(box)?.kind !== "criteria");
  const stated = [...listed, ...unlabelled.map((box) => ({ text: wordsOf(box), lines: [box] }))];
  for (const { text, lines } of stated) if (lines[0] && isManual(text)) byHand.add(lines[0]);

  const work = boxes.filter((box) => roleOf(box) !== "other");
  const criteria = stated.filter(({ lines }) => !lines.some((one) => byHand.has(one)));
  const isAllManual =
    (kind === "task" && isManual(wordsOf(line))) ||
    (byHand.size > 0 && criteria.length === 0 && work.every((box) => byHand.has(box)));
  const own = [line, ...work.filter((box) => isAllManual || !byHand.has(box))].flatMap(({ box }) => box ?? []);
  const field = frontMatter.find(({ text }) => text.startsWith("status:"));
  const status = statusOf(body) ?? (field && statusOn(field));
  const isTicked = own.length > 0 ? (line.box?.isTicked ?? own.every((box) => box.isTicked)) : markOf(line) === "done";
  const manual = isAllManual
    ? isTicked
      ? []
      : [wordsOf(line)]
    : [...byHand].filter(({ box }) => box && !box.isTicked).map(wordsOf);

  const said = new Set(criteria.flatMap(({ lines }) => (lines.some(({ isLiteral }) => isLiteral) ? [] : lines)));
  const isLabel = (one: MarkdownLine): boolean =>
    regions.get(one)?.label === one && regions.get(one)?.kind === "criteria";
  const description = textOf(body.filter((one) => !said.has(one) && !isLabel(one)));
  const words = `${wordsOf(line)}\n${textOf(body.filter((one) => !said.has(one) && !one.isLiteral))}`;
  const end = line.heading?.end ?? line.start + line.typed.length;
  const ticks = [...own.flatMap((box) => (box.isTicked ? [] : box.tick)), ...(status ? [status.tick] : [])];
  // With no criteria that code knows, a list may be just that, under a label in other words.
  const unplaced =
    kind === "story" && line.heading && stated.length + boxes.length === 0 ? body.find(isItem) : undefined;
  return {
    content: {
      description,
      criteria: criteria.map(({ text }) => text),
      manual,
      done: status?.state === "done" || isTicked,
      shelved: shelvingOf(status?.state) ?? shelvingOf(markOf(line)) ?? (isAllManual ? "manual" : null),
      priority: priorityIn(words),
      dependsOn: dependenciesIn(words),
      parent: null,
    },
    ticks: ticks.length > 0 ? ticks : [{ start: end, end, text: ` ${DONE_MARK}` }],
    otherBoxes: boxes.filter((one) => roleOf(one) === "other" && !one.box?.isTicked && !byHand.has(one)),
    doubts: [
      ...(status && !status.state && !isTicked ? [{ what: "a status", line: status.line.number }] : []),
      ...(unplaced && !/depends on/i.test(description) ? [{ what: "a list", line: unplaced.number }] : []),
    ],
  };
}

function listedCriteria(body: MarkdownLine[], regions: Map<MarkdownLine, Region>): ListedCriterion[] {
  return [...groupBy(body, (line) => regions.get(line))].flatMap(([region, lines]) =>
    region?.kind === "criteria" ? criteriaIn(region, lines) : [],
  );
}

/** What a heading says of itself: by `✅`, by a last word such as `(done)`, or by being struck through. */
function markOf(line: MarkdownLine): State | undefined {
  const words = wordsOf(line);
  // Within a sentence, it is what the sentence is about.
  if (words.replace(/\p{L} ✅ \p{Ll}/gu, "").includes(DONE_MARK)) return "done";
  const marked = stateOf(/(?:[([]|\s[-–—]\s)(\p{L}+)[)\]]?$/u.exec(words)?.[1] ?? "");
  return marked !== "done" && isStruckThrough(words) ? "cancelled" : marked;
}

/** `Status: Draft`, or the line under a heading "Status". */
function statusOf(body: MarkdownLine[]): Status | undefined {
  const lines = body.filter(({ text, isLiteral }) => text && !isLiteral);
  const index = lines.findIndex(
    ({ text, heading }, at) =>
      STATUS_LABEL.test(text) &&
      (heading || text.startsWith("**") || (at < STATUS_LINES && /^(?:\W*\*\*)?S/.test(text))),
  );
  const label = lines[index];
  if (!label) return undefined;
  const line = label.typed.replace(STATUS_LABEL, "") === "" ? lines[index + 1] : label;
  return !line || line.box || (line.heading && line !== label) ? undefined : statusOn(line);
}

function statusOn(line: MarkdownLine): Status {
  const skipped = STATUS_LABEL.exec(line.typed)?.[0].length ?? 0;
  const value = line.typed.slice(skipped);
  const { 0: word = "", index: at = value.length } = /\p{L}+(?:[ _-]\p{L}+)*/u.exec(value) ?? {};
  const start = line.start + skipped + at;
  const text = word === "" ? " Done" : word === word.toLowerCase() ? "done" : "Done";
  return { state: stateOf(value), line, tick: { start, end: start + word.length, text } };
}
