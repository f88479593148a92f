import { describeSpans, spansOf } from "../../../judging/reading/account.ts";
import { groupBy } from "../../../system/group-by.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import { cellsOf, isItem, type MarkdownLine, textOf, wordsOf } from "./markdown.ts";
import { homesOf, numberingOf, outwardsFrom, type Section } from "./outline.ts";
import { describesDone, regionsOf } from "./regions.ts";
import type { Doubt, ParsedTaskFile } from "./requirement.ts";
import { type Outline, RESTATED, templateChaptersOf } from "./templates.ts";

/** What a layout has made of a file. */
export interface Claim extends Outline {
  /** All the lines whose meaning it knows. */
  known: Set<MarkdownLine>;
  /** The file itself says which are its requirements, by their ids or by a word such as "Task". */
  isNamed: boolean;
}

const MAX_INTRODUCTION = 600;

/**
 * Accounts for all that is no part of a requirement. Any list or table might be more work. Where the file names its
 * requirements, code can tell some that are not, and where it does not, the list might even be the real work.
 */
export function accountForRest(claim: Claim): Pick<ParsedTaskFile, "background" | "notes" | "doubts"> {
  const { lines, sections, known, isNamed } = claim;
  const homes = homesOf(sections);
  const rest = lines.filter((line) => !known.has(line));
  const listed = rest.filter((line) => isItem(line) || cellsOf(line).length > 0 || line.box || isStruck(line));
  const holders = new Set(claim.heads.flatMap(({ number }) => outwardsFrom(homes.get(number))));
  const isSuspect = isNamed ? lookAlikeTest(claim, homes, holders) : unnamedTest(claim, homes, holders);
  const doubts = rest.flatMap((line): Doubt[] => {
    const isDoubted = line.box ? !wordsOf(line).endsWith("?") : line.text !== "" && isSuspect(line);
    return isDoubted ? [{ what: whatIs(line), line: line.number }] : [];
  });

  const topOf = ({ number }: MarkdownLine): Section | undefined => {
    const around = outwardsFrom(homes.get(number));
    return around.findLast((section) => !holders.has(section) && section.heading.level > 1) ?? around[0];
  };
  const leftOut = [...groupBy(listed, topOf)].map(([section, [first, ...others]]) => {
    const span = describeSpans([{ line: first?.number ?? 0, lastLine: (others.at(-1) ?? first)?.number ?? 0 }]);
    return section ? `"${oneLine(section.heading.title, 40)}" (${span})` : span;
  });
  const notes = leftOut.length > 0 ? [`Left out, as background and not work: ${listSome(leftOut, 20)}.`] : [];
  const isEmptyHeading = (line: MarkdownLine): boolean =>
    (line.heading?.level ?? 0) > 1 &&
    (homes.get(line.number)?.body.every((one) => known.has(one) || !one.text) ?? false);
  return { background: textOf(rest.filter((line) => !isEmptyHeading(line))), notes, doubts };
}

/** `a table (lines 3-9), a list (line 12)`. */
export function describeDoubts(doubts: readonly Doubt[]): string {
  const kinds = [...groupBy(doubts, ({ what }) => what)].map(([what, all]) => {
    const spans = spansOf(all.flatMap(({ line }) => line ?? []));
    return spans.length > 0 ? `${what} (${describeSpans(spans)})` : what;
  });
  return listSome(kinds);
}

type Test = (line: MarkdownLine) => boolean;

function lookAlikeTest(claim: Claim, homes: Map<number, Section>, holders: Set<Section>): Test {
  const { kind, lines, heads } = claim;
  const isChecklist = kind === "checklist";
  const own = heads.flatMap((line) => numberingOf(wordsOf(line)) ?? []);
  // The chapters of a PRD are numbered too, and one of them holds the stories.
  const ofHolders = [...holders]
    .flatMap(({ heading }) => numberingOf(heading.title) ?? [])
    .filter(({ series }) => series || isChecklist);
  const keys = new Set([...own, ...ofHolders].map(({ key }) => key));
  const ownSeries = new Set(own.map(({ series }) => series));
  const headingSeries = new Set([...(isChecklist ? [] : own), ...ofHolders].map(({ series }) => series));
  const numbers = new Set(own.map(({ key }) => key.split(" ")[1]));
  const wholes = new Set([...numbers].map((number) => /^(\d+)\./.exec(number ?? "")?.[1]));
  const isHead = new Set(heads);
  const firstHead = heads[0]?.number ?? 0;
  const families = new Set(heads.map(({ number }) => homes.get(number)?.parent));
  const isBackground = backgroundTest(claim, homes, numbers);

  return (line) => {
    const cells = cellsOf(line);
    const words = cells[0] ?? wordsOf(line);
    const numbering = numberingOf(words);
    if (line.isLiteral || (numbering && keys.has(numbering.key))) return false;
    const home = homes.get(line.number);
    if (line.heading) {
      // "Epic 2" may stand over its stories at their own level.
      const isTheirTitle =
        numbering?.series && !ownSeries.has(numbering.series) && wholes.has(numbering.key.split(" ")[1]);
      if (!home || holders.has(home) || (isTheirTitle && !isChecklist && numbering.series !== "task")) return false;
      if (numbering && (headingSeries.has(numbering.series) || numbering.series === "task")) return true;
      const isAmongThem = !isChecklist && line.number > firstHead && families.has(home.parent);
      const isChapter = line.heading.level <= 2 && !numbering;
      return isAmongThem && !isChapter && line.heading.level === heads[0]?.heading?.level;
    }
    if (cells.length === 0 && !isItem(line)) return false;
    if (numbering?.series && ownSeries.has(numbering.series)) return true;
    if (numbering && RESTATED.test(numbering.series)) return false;
    if (!isChecklist && /^[A-Z]{1,8}-\d+(?:\.\d+)*(?:$|:| [-–—] )/.test(words)) return true;
    if (cells.length === 0) {
      const isAmongThem = isChecklist && line.indent === 0 && neighboursOf(lines, line).some((one) => isHead.has(one));
      return isAmongThem || !isBackground(line);
    }
    const namesOne = cells.some((cell) => keys.has(numberingOf(cell)?.key ?? "") || numbers.has(cell));
    const isHeader = /^[-:| ]+$/.test(lines[line.number]?.text ?? "");
    const isOpen = cells.some((cell) => /^(?:\[ \]|\W*(?:to ?do|open|pending|not started))$/i.test(cell));
    const isAfterStories = kind === "user stories" && line.number > firstHead;
    // A lone sentence may have bars in it too.
    const isTable = line.text.trimStart().startsWith("|") || lines[line.number - 2]?.text.includes("|") === true;
    return !namesOne && !isHeader && (isOpen || isAfterStories || (isTable && !isBackground(line)));
  };
}

/** Plain bullets look the same whether they are work or not, so only their place can show that they are none. */
function backgroundTest(claim: Claim, homes: Map<number, Section>, numbers: Set<string | undefined>): Test {
  const chapters = templateChaptersOf(claim);
  const regions = regionsOf(claim.lines);
  const preambleEnd = claim.kind === "plan" ? (claim.heads[0]?.number ?? 0) : 0;
  // As in Kiro's summary of which tasks cover what. One id may just be what new work depends on.
  const citesTasks = ({ text }: MarkdownLine): boolean =>
    /\d\.\d+, \d/.test(text) && (text.match(/\d+(?:\.\d+)+/g) ?? []).every((id) => numbers.has(id));
  return (line) =>
    line.number < preambleEnd ||
    citesTasks(line) ||
    outwardsFrom(homes.get(line.number)).some((section) => isNotes(section) || chapters.has(section)) ||
    describesDone(regions.get(line)) ||
    wordsOf(line).endsWith("?");
}

/** An item that is struck through with its bullet no longer looks like one. */
function isStruck({ text, isLiteral }: MarkdownLine): boolean {
  return !isLiteral && text.trimStart().startsWith("~~");
}

function isNotes({ heading }: Section): boolean {
  return /^\W*notes?\W*$/i.test(heading.title);
}

function unnamedTest({ kind, sections, known }: Claim, homes: Map<number, Section>, holders: Set<Section>): Test {
  const parents = new Set(sections.map(({ parent }) => parent));
  // One such section introduces the work. Several, or a long one, may well describe it.
  const prose = sections.filter(
    (section) =>
      section.heading.level > 1 &&
      !parents.has(section) &&
      !isNotes(section) &&
      !known.has(section.line) &&
      section.body.some(({ text }) => text) &&
      !section.body.some((line) => known.has(line)),
  );
  const isMostlyProse = prose.length > 1 || prose.some(({ body }) => textOf(body).length > MAX_INTRODUCTION);
  const suspects = new Set(isMostlyProse ? prose : []);

  return (line) => {
    const home = homes.get(line.number);
    if (line.isLiteral || outwardsFrom(home).some(isNotes)) return false;
    if (!line.heading || !home) return isItem(line) || cellsOf(line).length > 0;
    const series = numberingOf(line.heading.title)?.series;
    if (series === undefined || (home === sections[0] && line.heading.level === 1)) return suspects.has(home);
    // The boxes under "Step 1" or "Historia 1" may be its steps or its criteria. Those of a phase are tasks.
    return !holders.has(home) || (kind === "checklist" && series !== "" && series !== "phase");
  };
}

/** The items of its list that stand next to it. */
function neighboursOf(lines: MarkdownLine[], { number }: MarkdownLine): MarkdownLine[] {
  return [-1, 1].flatMap((step) => {
    let index = number - 1 + step;
    while (lines[index]?.text && (lines[index]?.indent ?? 0) > 0) index += step;
    return lines[index] ?? [];
  });
}

function whatIs(line: MarkdownLine): string {
  if (line.box) return "boxes";
  return line.heading ? "a heading" : isItem(line) ? "a list" : "a table";
}
