import { PawlError } from "../../../system/errors.ts";
import { groupBy } from "../../../system/group-by.ts";
import { count } from "../../../system/text.ts";
import { criteriaIn } from "./criteria.ts";
import { type Box, type MarkdownLine, textOf, unbolded, wordsOf } from "./markdown.ts";
import { doubtsOfMarks } from "./marks.ts";
import { dependenciesIn } from "./mentions.ts";
import { placesOf, sectionsOf } from "./outline.ts";
import { manualAmong, type Region, regionsOf } from "./regions.ts";
import { accountForRest } from "./remainder.ts";
import { type Doubt, type ParsedTaskFile, type Requirement, refuseTooMany, type Splice } from "./requirement.ts";
import { shareCriteria } from "./shared-criteria.ts";
import { isStruckThrough } from "./status.ts";

interface ChecklistItem {
  line: MarkdownLine;
  box: Box;
  /** The id that the file gives it. */
  ownId: string | undefined;
  title: string;
  /** spec-kit's `[P]` and `[US1]`. */
  tags: string[];
  /** The heading that it stands under. */
  section: MarkdownLine | undefined;
  /** What is indented under it, and code that follows it. */
  details: MarkdownLine[];
  parent: ChecklistItem | undefined;
  depth: number;
}

/** What the labels of a file say of its lines. */
interface Labels {
  regions: Map<MarkdownLine, Region>;
  byHand: Set<MarkdownLine>;
}

const MAX_DEPTH = 16;
const MAX_DEPENDENCIES = 200;
/** `T012`, `AUTH-3:`, `2.` or `2.1`, but not the `3` of "3 retries" or the `S3` of "S3 uploads". */
const OWN_ID =
  /^[[`]?(T\d{2,}[a-z]?|[A-Z]{1,8}-?\d+(?=[\]:])|(?:T|US|TASK)-\d+|\d+(?:\.\d+)+|\d+(?=[.):]))[\]`]?[.):]?\s+(?:[-–—]\s+)?/;
const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/i;
/** spec-kit's templates have boxes with which the document itself is reviewed. */
const REVIEW = /^(review (&|and) acceptance checklist|validation checklist|execution status)\b/i;

/** Markdown whose boxes are tasks: a plain checklist, or the `tasks.md` of spec-kit, Kiro or OpenSpec. */
export function readChecklist(path: string, lines: MarkdownLine[]): ParsedTaskFile | undefined {
  const regions = regionsOf(lines);
  const labels = { regions, byHand: manualAmong(lines, regions) };
  const { items, review } = itemsOf(path, lines, regions);
  if (items.length === 0) return undefined;
  refuseTooMany(path, items.length);

  const known = new Set([...review, ...items.flatMap(({ line, details }) => [line, ...details])]);
  const sections = sectionsOf(lines);
  const requirements = requirementsOf(path, items, placesOf(sections, known), labels);
  const placed = items.flatMap(({ line, details }, index) =>
    requirements.slice(index, index + 1).map((requirement) => ({ head: line, requirement, details })),
  );
  const outside = lines.filter((line) => !known.has(line));
  const shared = shareCriteria(outside, regions, sections, placed);
  for (const line of shared.known) known.add(line);
  const outermost = items.filter(({ parent }) => !parent);
  const isNamed = 2 * outermost.filter(hasOwnId).length > outermost.length;
  const rest = accountForRest({
    kind: "checklist",
    lines,
    sections,
    heads: items.map(({ line }) => line),
    known,
    isNamed,
  });
  const reviewBoxes = review.filter(({ box }) => box).length;
  return {
    kind: "checklist",
    background: rest.background,
    requirements,
    notes: [
      ...rest.notes,
      ...(reviewBoxes > 0 ? [`The review checklist (${count(reviewBoxes, "item")}) holds no tasks.`] : []),
    ],
    doubts: [...rest.doubts, ...doubtfulAmong(outermost, isNamed, labels), ...doubtsOfMarks(lines, sections, placed)],
    ticks: (index) => items.slice(index, index + 1).flatMap((item) => ticksOf(item, labels)),
    sharedTicks: shared.sharedTicks,
  };
}

function hasOwnId({ ownId, box }: ChecklistItem): boolean {
  return ownId !== undefined && ownId !== box.listNumber;
}

/**
 * Boxes that may be no tasks: steps, a section without ids where the others have them, and those under a label that
 * recurs as a field of a form does.
 */
function doubtfulAmong(items: ChecklistItem[], isNamed: boolean, { regions, byHand }: Labels): Doubt[] {
  const withIds = new Set(items.filter(hasOwnId).map(({ section }) => section));
  const labelled = groupBy(new Set(items.flatMap(({ line }) => regions.get(line) ?? [])), ({ name }) => name);
  const isDoubtful = ({ line, section, title }: ChecklistItem): boolean => {
    if (byHand.has(line)) return false;
    if (isNamed) return !withIds.has(section);
    const region = regions.get(line);
    return /^step \d/i.test(title) || (region?.kind === "other" && (labelled.get(region.name)?.length ?? 0) > 1);
  };
  return items.filter(isDoubtful).map(({ line }) => ({ what: "boxes", line: line.number }));
}

/** Its own box, and those of its criteria. */
function ticksOf({ box, details }: ChecklistItem, { byHand }: Labels): Splice[] {
  const open = details.filter((line) => !line.box?.isTicked && !byHand.has(line));
  return [box.tick, ...open.flatMap((line) => line.box?.tick ?? [])];
}

/** Whether a box is one of spec-kit's tasks, which stand under headings that name user stories. */
export function isNumberedTask({ box }: MarkdownLine): boolean {
  return /^T\d{3}/.test(OWN_ID.exec(unbolded(box?.label ?? ""))?.[1] ?? "");
}

function itemsOf(
  path: string,
  lines: MarkdownLine[],
  regions: Labels["regions"],
): { items: ChecklistItem[]; review: MarkdownLine[] } {
  const items: ChecklistItem[] = [];
  const byOwnId = new Map<string, ChecklistItem>();
  const isSpecKit = lines.some(
    (line) => isNumberedTask(line) || /^Feature Specification/i.test(line.heading?.title ?? ""),
  );
  let section: MarkdownLine | undefined;
  let reviewLevel = Infinity;
  const review: MarkdownLine[] = [];
  /** The items that a line may still belong to, outermost first. */
  let open: ChecklistItem[] = [];

  for (const line of lines) {
    const { heading, box } = line;
    if (heading && heading.level <= reviewLevel)
      reviewLevel = isSpecKit && REVIEW.test(heading.title) ? heading.level : Infinity;
    if (startsBlock(line, lines[line.number - 2])) open = open.filter((item) => encloses(item.line, line));
    if (reviewLevel < Infinity) review.push(line);
    else if (box && (regions.get(line)?.kind !== "criteria" || isNumberedTask(line))) {
      const label = labelOf(box);
      const parent = open.at(-1) ?? byOwnId.get(/^(.*)\.\d+$/.exec(label.ownId ?? "")?.[1] ?? "");
      const item = { line, box, ...label, section, details: [], parent, depth: (parent?.depth ?? 0) + 1 };
      if (item.depth > MAX_DEPTH) {
        throw new PawlError("usage", `${path}:${line.number}: tasks may be nested ${MAX_DEPTH} deep, and no deeper.`);
      }
      if (item.ownId) byOwnId.set(item.ownId, item);
      items.push(item);
      open.push(item);
    } else if (open.length > 0) open.at(-1)?.details.push(line);
    else if (heading) section = line;
  }
  return { items, review };
}

/** Code belongs to the task before it, and a sentence may run on in the next line without an indent. */
function startsBlock({ text, isLiteral, heading, box }: MarkdownLine, previous: MarkdownLine | undefined): boolean {
  if (isLiteral) return false;
  const runsOn = previous?.box && !previous.heading && !heading && !box && /^\p{Ll}.*[^:]$/u.test(text);
  return text !== "" && !runsOn;
}

/** One space more is a slip of the hand, not a level. */
function encloses(outer: MarkdownLine, inner: MarkdownLine): boolean {
  if (outer.heading) return (inner.heading?.level ?? Infinity) > outer.heading.level;
  return !inner.heading && inner.indent > outer.indent + (inner.box ? 1 : 0);
}

function labelOf({ label, listNumber }: Box): Pick<ChecklistItem, "ownId" | "title" | "tags"> {
  const plain = unbolded(label);
  const leadingTags = TAGS.exec(plain)?.[0] ?? "";
  const [idText = "", ownId] = OWN_ID.exec(plain.slice(leadingTags.length)) ?? [];
  const rest = plain.slice(leadingTags.length + idText.length);
  const tags = (leadingTags + (TAGS.exec(rest)?.[0] ?? "")).toUpperCase().match(/\w+/g) ?? [];
  return { ownId: ownId ?? listNumber, title: rest.replace(TAGS, "") || plain, tags };
}

/** The file's own ids, else each item's place: `3`, or `3.1` for its first part. */
function idsOf(items: ChecklistItem[]): Map<ChecklistItem | undefined, string> {
  // Numbers that start again in each list tell nothing apart.
  const numbers = items.flatMap(({ ownId = "", parent }) => (/^\d+$/.test(ownId) && !parent ? ownId : []));
  const areUnique = new Set(numbers).size === numbers.length;
  const ownIdOf = ({ ownId, parent }: ChecklistItem): string | undefined =>
    /^\d+$/.test(ownId ?? "") && (parent || !areUnique) ? undefined : ownId;

  const taken = new Set(items.map(ownIdOf));
  const ids = new Map<ChecklistItem | undefined, string>();
  const places = new Map<ChecklistItem | undefined, number>();
  for (const item of items) {
    const place = (places.get(item.parent) ?? 0) + 1;
    places.set(item.parent, place);
    const byPlace = item.parent ? `${ids.get(item.parent)}.${place}` : `${place}`;
    ids.set(item, ownIdOf(item) ?? (taken.has(byPlace) ? `line-${item.line.number}` : byPlace));
  }
  return ids;
}

function requirementsOf(
  path: string,
  items: ChecklistItem[],
  places: Map<MarkdownLine | undefined, string>,
  { regions, byHand }: Labels,
): Requirement[] {
  const ids = idsOf(items);
  const byStory = new Map<string, string[]>();
  let group = 0;
  return items.map((item, index) => {
    const { title, tags, section, parent } = item;
    const id = ids.get(item) ?? "";
    const details = textOf(item.details);
    const mentions = `${title}\n${textOf(item.details.filter(({ isLiteral }) => !isLiteral))}`;
    const criteria = [...groupBy(item.details, (line) => regions.get(line))].flatMap(([region, lines]) =>
      region?.kind === "criteria" && lines.includes(region.label) ? criteriaIn(region, lines) : [],
    );
    const previous = items[index - 1];
    if (!previous?.tags.includes("P") || previous.section !== section) group++;
    // To depend on `US1` is to depend on the tasks so far that carry its tag.
    const dependsOn = dependenciesIn(mentions).flatMap((name) => byStory.get(name.toUpperCase()) ?? name);
    if (dependsOn.length > MAX_DEPENDENCIES) {
      throw new PawlError(
        "usage",
        `${path}:${item.line.number}: a task may depend on ${MAX_DEPENDENCIES} others, and no more.`,
      );
    }
    for (const tag of tags) {
      if (!byStory.has(tag)) byStory.set(tag, []);
      byStory.get(tag)?.push(id);
    }
    return {
      id,
      title,
      description: [details, places.get(section)].filter(Boolean).join("\n\n"),
      criteria: criteria.flatMap(({ text, lines }) => (lines.some((line) => byHand.has(line)) ? [] : text)),
      manual: [item.line, ...item.details].filter((line) => byHand.has(line) && !line.box?.isTicked).map(wordsOf),
      done: item.box.isTicked,
      shelved: markedShelving(item) ?? (byHand.has(item.line) ? "manual" : null),
      priority: null,
      dependsOn,
      parent: ids.get(parent) ?? null,
      group: tags.includes("P") ? `${group}` : null,
    };
  });
}

function markedShelving({ line, box, parent }: ChecklistItem): "cancelled" | "optional" | undefined {
  if (isStruckThrough(wordsOf(line))) return "cancelled";
  return box.isOptional ? "optional" : parent && markedShelving(parent);
}
