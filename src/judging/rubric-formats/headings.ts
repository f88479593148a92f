import { addsUp, type Doubt, type Draft, POINTS, sumOf } from "./draft.ts";
import { draftOf, withBareWeights } from "./notes.ts";

/** A line in bold, or one word and a colon, is a heading of the lowest rank. */
export const HEADING = /^(?:(#{1,6})\s+(.+)|\*\*([^*]+)\*\*:?\s*|(\w+):\s*)$/;
export const NUMBERING = /^\W*(?:\p{L}+ ?)?\d+(?:\.\d+)*[.):]?\s/u;
const OF_REQUIRED = /^(required|must)( criteria)?:?$/i;
const OF_THE_REST = /^(others?|(other )?criteria):?$/i;

export interface RubricSection {
  heading: Draft;
  /** 1 for `#`. */
  rank: number;
  /** The line of the next heading that is not below this one. */
  end: number;
  prose: string;
  /** Whether its weight is in points or percent. */
  hasPoints: boolean;
}

export function sectionsOf(lines: readonly string[]): RubricSection[] {
  const headings = lines.flatMap((text, index) => {
    const [found, marks, ...titles] = HEADING.exec(text) ?? [];
    return found ? [{ line: index + 1, rank: marks?.length ?? 7, title: titles.join("") }] : [];
  });
  const ranks = [...new Set(headings.map(({ rank }) => rank))];
  const sections = ranks.flatMap((rank) => {
    const peers = headings.filter((heading) => heading.rank === rank);
    return withBareWeights(peers.map(({ line, title }) => draftOf(line, title))).map((heading) => {
      const end = headings.find((next) => next.line > heading.line && next.rank <= rank)?.line ?? lines.length + 1;
      const prose = lines.slice(heading.line, end - 1).join(" ");
      const hasPoints = heading.weight !== undefined && POINTS.test(lines[heading.line - 1] ?? "");
      return { heading, rank, end, prose: prose.replace(/\s+/g, " ").trim(), hasPoints };
    });
  });
  return sections.sort((a, b) => a.heading.line - b.heading.line);
}

/** With nothing listed under it, a heading with a setting is a criterion. So is each with a text, if that is all. */
export function criterionSections(sections: readonly RubricSection[], listed: readonly Draft[]): RubricSection[] {
  const leaves = leavesOf(sections, listed);
  const isAllProse = listed.length === 0 && !leaves.some(hasSetting) && leaves.filter(({ prose }) => prose).length > 1;
  return leaves.filter((leaf) => hasSetting(leaf) || (isAllProse && leaf.prose !== ""));
}

/** A heading's weight is shared among the criteria under it, and its `required` holds for each. */
export function underHeadings(sections: readonly RubricSection[], drafts: Draft[]): Draft[] {
  // From the last, so that a subsection is settled before the section that holds it.
  return sections.reduceRight(shared, drafts).sort((a, b) => a.line - b.line);
}

/**
 * A list may hold links, instructions or faults, unless its heading says that it holds criteria or is just the file's
 * title. `starts` has the first line of each list and table.
 */
export function doubtsOfLists(sections: readonly RubricSection[], starts: readonly Draft[]): Doubt[] {
  const ownerOf = ({ line }: Draft): RubricSection | undefined => sections.findLast((one) => holds(one, line));
  const [title] = sections.filter((first, at) => at === 0 && (sections[1]?.heading.line ?? 0) < first.end);
  const described = leavesOf(sections, starts).filter((leaf) => leaf.prose !== "" && !hasSetting(leaf));
  const isKnown = (start: Draft): boolean => {
    const owner = ownerOf(start);
    if (starts.some((other) => other !== start && ownerOf(other) === owner)) return false;
    if (owner && (hasSetting(owner) || isNamed(owner))) return true;
    if (owner && (owner !== title || owner.rank > 1)) return false;
    if (starts.length === 1) return described.length === 0 && !sections.some((one) => one !== title && hasSetting(one));
    const others = sections.filter((one) => one !== owner);
    return others.every(({ heading }) => OF_REQUIRED.test(heading.text));
  };
  const isWeighted = sections.some(hasSetting);
  return [
    ...starts.filter((start) => !isKnown(start)).map(({ line }) => ({ line, what: "a list that may not be criteria" })),
    ...described.filter(() => isWeighted).map(({ heading: { line } }) => ({ line, what: "a heading with no weight" })),
  ];
}

/** Headings with nothing but text are criteria as a row of peers. One that stands apart may be about the others. */
export function doubtsOfPeers(sections: readonly RubricSection[], own: readonly RubricSection[]): Doubt[] {
  const plain = own.filter((section) => !hasSetting(section));
  const placeOf = ({ heading }: RubricSection): string => {
    const parent = sections.findLast((one) => holds(one, heading.line));
    return `${parent?.heading.line} ${NUMBERING.test(heading.text)}`;
  };
  const arePeers = new Set(plain.map(placeOf)).size === 1;
  const isInChapter = ({ heading }: RubricSection): boolean =>
    sections.some((one) => one.rank > 1 && !isNamed(one) && one !== sections[0] && holds(one, heading.line));
  const isAboutFile = ({ heading, prose }: RubricSection): boolean =>
    /\brubric\b/i.test(prose) || /^\P{L}*(overview|introduction)$/iu.test(heading.text);
  return plain
    .filter((section) => !arePeers || isInChapter(section) || isAboutFile(section))
    .map(({ heading: { line } }) => ({ line, what: "a heading that may be no criterion" }));
}

/** Points that do not add up are grades, or include a bonus. `pointed` are the listed criteria that have points. */
export function doubtsOfPoints(sections: readonly RubricSection[], pointed: readonly Draft[]): Doubt[] {
  const weighted = sections.filter(({ heading }) => heading.weight !== undefined);
  const parentOf = ({ line }: Draft): RubricSection | undefined => weighted.findLast((one) => holds(one, line));
  const headings = weighted.filter(({ hasPoints, prose }) => hasPoints && prose !== "").map(({ heading }) => heading);
  return [undefined, ...weighted].flatMap((parent) => {
    const parts = headings.filter((one) => parentOf(one) === parent);
    const items = pointed.filter((one) => parentOf(one) === parent);
    const total = parent?.heading.weight ?? 100;
    const isPartsOff = parts.length > 1 && ![total, 100].some((sum) => addsUp(sumOf(parts), sum));
    // A total among them, or full marks before the last.
    const overruns = items.some(({ weight }, at) => {
      const before = sumOf(items.slice(0, at));
      return before === total || (at > 1 && before === weight);
    });
    const isItemsOff =
      ![total, 100].some((sum) => addsUp(sumOf(items), sum)) &&
      (parent ? parent.hasPoints && sumOf(items) > total : overruns);
    const [first] = [...(isPartsOff ? parts : []), ...(isItemsOff ? items : [])];
    return first ? { line: first.line, what: `points that do not add up to ${total}` } : [];
  });
}

/** Under a heading with points, a list may be its grades, and not its parts. */
export function doubtsOfGrades(sections: readonly RubricSection[], listed: readonly Draft[]): Doubt[] {
  const lists = sections
    .filter(({ hasPoints }) => hasPoints)
    .map((section) => {
      const items = listed.filter(({ line }) => sections.findLast((one) => holds(one, line)) === section);
      return { section, items, openings: items.map(({ text }) => text.split(" ", 2).join(" ")).join("\n") };
    });
  return lists.flatMap(({ section: { heading }, items, openings }) => {
    const areGrades =
      items.every(({ text, weight }) => weight === undefined && /^[^:]{1,30}:/.test(text)) ||
      items.some(({ weight }) => weight === heading.weight) ||
      lists.filter((other) => other.openings === openings).length > 1;
    return items.length > 1 && areGrades ? { line: heading.line, what: "a heading over what may be grades" } : [];
  });
}

/** Undefined where its heading does not say. */
export function requiredOf({ heading }: RubricSection): boolean | undefined {
  return heading.required ?? (OF_REQUIRED.test(heading.text) || undefined);
}

function leavesOf(sections: readonly RubricSection[], listed: readonly Draft[]): RubricSection[] {
  const isLeaf = (section: RubricSection, index: number): boolean =>
    (sections[index + 1]?.heading.line ?? section.end) >= section.end &&
    !listed.some(({ line }) => holds(section, line));
  return sections.filter(isLeaf).filter((section) => !isNamed(section));
}

function shared(drafts: Draft[], section: RubricSection): Draft[] {
  const { heading } = section;
  const total = sumOf(drafts.filter(({ line }) => holds(section, line)));
  const required = requiredOf(section);
  return drafts.map((draft) => {
    if (!holds(section, draft.line)) return draft;
    const share = heading.weight === undefined || total <= 0 ? undefined : heading.weight / total;
    const weight = share === undefined ? draft.weight : Number((share * (draft.weight ?? 1)).toPrecision(4));
    return { ...draft, weight, required: draft.required ?? required, fault: draft.fault ?? heading.fault };
  });
}

export function holds({ heading, end }: RubricSection, line: number): boolean {
  return line > heading.line && line < end;
}

function hasSetting({ heading }: RubricSection): boolean {
  return heading.weight !== undefined || heading.required !== undefined;
}

function isNamed({ heading }: RubricSection): boolean {
  return OF_REQUIRED.test(heading.text) || OF_THE_REST.test(heading.text);
}
