import { groupBy } from "../../../system/group-by.ts";
import { type MarkdownLine, unbolded, wordsOf } from "./markdown.ts";
import { priorityOf } from "./mentions.ts";
import { homesOf, numberingOf, outwardsFrom, type Section } from "./outline.ts";
import { isManual, mayBeManual } from "./regions.ts";
import type { Doubt, Requirement } from "./requirement.ts";
import { stateOf } from "./status.ts";

/** A requirement where it stands in the file. */
export interface Marked {
  head: MarkdownLine;
  requirement: Requirement;
  /** A box's own lines. A story's are too many and too free to tell a mark in. */
  details?: MarkdownLine[];
}

const MAX_LENGTH = 2000;
/** What stands in brackets, before a colon or after a dash. */
const SET_OFF = /[([（【]([^()[\]（）【】]+)[)\]）】](?!\()|^([^:：([（【]{1,30})[:：]|(?:\s[-–]+\s|—)(?=([^—]+))/gu;
const SIGN = "[✅✔✓☑❌✗✘🚫⛔⏭⏸]";
/** Beside the words, and not one that they speak of. */
const SYMBOL = new RegExp(String.raw`^\P{L}*${SIGN}|${SIGN}(?!\ufe0f?["'/]|(?<=✅) \p{Ll})`, "u");
/** A participle tells what became of a task, as in `(skipped: no index)`. A noun, as in `(admin)`, only labels it. */
const FATE = /^(?:\p{L}{3,}ed(?:$|[:,]| [-–—(]| to | until )|N\/A\b)/iu;
const TAG_AT_END = /\s\[\p{L}[^\]=]{0,40}\]$/u;
const UNKNOWN_BOX = /^\s*[-*+] \[(?:[^\]\dP]\ufe0f?|N\/A)\]\s/u;
const STATUS = /^[\s>*_-]{0,12}status\s?[:：](.*)/i;
/** What spec-kit's template puts in its headings. */
const TEMPLATE_MARKS = /🎯|⚠\ufe0f?|\(OPTIONAL - only if tests requested\)/gu;

/**
 * People say that an open task is done, dropped or not for a builder in more ways than code can know. It can see that
 * something is said: on the task, on a heading over it, or in a status of the whole.
 */
export function doubtsOfMarks(lines: MarkdownLine[], sections: Section[], all: Marked[]): Doubt[] {
  const homes = homesOf(sections);
  const around = ({ head }: Marked): Section[] =>
    outwardsFrom(homes.get(head.number)).filter(({ line }) => line !== head);
  const open = all.filter(({ requirement }) => !requirement.done && !requirement.shelved);
  const overOpen = new Set(open.flatMap(around));
  const apart = new Set(setApart(new Set(all.flatMap(around))));
  const isOverOpen = ({ number }: MarkdownLine): boolean => {
    const home = homes.get(number);
    return home ? overOpen.has(home) : open.length > 0;
  };
  const inDetails = new Set(all.flatMap(({ details = [] }) => details));
  const marked = [
    ...open.flatMap(({ head, requirement: { title }, details = [] }) => [
      ...(isMarked(title) || (!head.box && hasHeadingMark(wordsOf(head))) ? [head] : []),
      ...details.filter((line) => !line.isLiteral && (closes(statusOn(line)) || leadsWithVerdict(wordsOf(line)))),
    ]),
    ...[...overOpen].flatMap((section) => (apart.has(section) || isMarkedHeading(section) ? section.line : [])),
    ...lines.filter(
      (line) =>
        !line.isLiteral &&
        !line.box &&
        (UNKNOWN_BOX.test(line.text) ||
          (!inDetails.has(line) && isOverOpen(line) && (closes(statusOn(line)) || isClosingLabel(line)))),
    ),
  ];
  return [...new Set(marked)].map(({ number }) => ({ what: "a mark", line: number }));
}

/** Whether the title of an open task may say that it is not to be built. */
export function isMarked(title: string): boolean {
  const words = plain(title);
  return (
    SYMBOL.test(words) || mayBeManual(words) || hasVerdict(words) || remarksIn(words).some((one) => FATE.test(one))
  );
}

/** What a tracker's task has besides, if its title makes it a check by hand. */
export function asManual(title: string, isOpen: boolean): Partial<Requirement> {
  return isOpen && isManual(title) ? { shelved: "manual", manual: [title] } : {};
}

/** Without code, in which any sign may stand, and signs that are no pictures. */
function plain(words: string): string {
  return words
    .slice(0, MAX_LENGTH)
    .replace(/`[^`]*`/g, "`…`")
    .replace(/[↔©®™]/g, "");
}

function remarksIn(words: string): string[] {
  return [...words.matchAll(SET_OFF)].map((found) => (found[1] ?? found[2] ?? found[3] ?? "").trim());
}

/** A status that code knows, where it stands apart from the sentence or in capitals. */
function hasVerdict(words: string): boolean {
  const remarks = remarksIn(words).flatMap((remark) => remark.split(/[,;] (?=\S+$)/));
  return [...remarks, ...(words.match(/(?:^|\s)\p{Lu}{4,}$|^\p{Lu}{4,}\s/gu) ?? [])].some(isVerdict);
}

/** "Fixed width" and "optional field" only start like one, but "Deferred to v2" is one. */
function isVerdict(remark: string): boolean {
  const [first = "", ...more] = remark.toLowerCase().match(/[\p{L}']+/gu) ?? [];
  const isAlone = more.length === 0 || /^\P{L}*\p{L}+\s?[-–—:,(]\s?/u.test(remark);
  if (first === "optional" || stateOf(remark) === "done") return isAlone && !/^(true|yes)$/.test(first);
  return closes(remark) || (/^(not|no longer)\b/i.test(remark) && more.length <= 2 && !stateOf(remark));
}

function leadsWithVerdict(words: string): boolean {
  const [lead = ""] = plain(words).split(/[:：]| [-–—] /);
  return /^\P{L}*(?:\p{L}+|won.t \w+)\P{L}*$/iu.test(lead) && isVerdict(lead);
}

function closes(status: string | undefined): boolean {
  return (stateOf(status ?? "") ?? "open") !== "open";
}

function statusOn({ text }: MarkdownLine): string | undefined {
  return STATUS.exec(unbolded(text))?.[1];
}

/** `**Deferred:**` on a line of its own does for a heading. */
function isClosingLabel(line: MarkdownLine): boolean {
  return /^(?:\*\*[^*]+\*\*:?|[^-*+#:]+:)$/.test(line.text) && leadsWithVerdict(wordsOf(line));
}

function isMarkedHeading({ heading: { title, level } }: Section): boolean {
  const isStatus = level > 1 && (closes(title) || /^\P{L}*optional\b/iu.test(title));
  return isStatus || hasHeadingMark(title);
}

function hasHeadingMark(title: string): boolean {
  const words = plain(title.replace(TEMPLATE_MARKS, "")).trim();
  // Many a heading opens with a picture of its subject.
  const name = words.replace(/^[^\p{L}✅✔✓❌✗]+/u, "");
  return SYMBOL.test(name) || TAG_AT_END.test(name) || hasVerdict(words);
}

/**
 * Where headings sort the work by number, status or priority, one that does not says something else of it: "Someday"
 * after "Phase 2", or beside "Done".
 */
function setApart(holders: Set<Section>): Section[] {
  const sorts = ({ heading: { title } }: Section): boolean =>
    numberingOf(title) !== undefined ||
    stateOf(title) !== undefined ||
    priorityOf(/\p{L}+/u.exec(title)?.[0] ?? "") !== null;
  return [...groupBy(holders, ({ parent }) => parent).values()].flatMap((peers) =>
    peers.some(sorts)
      ? peers.filter((one) => !sorts(one) && one.heading.level > 1 && !/\bphase\b/i.test(one.heading.title))
      : [],
  );
}
