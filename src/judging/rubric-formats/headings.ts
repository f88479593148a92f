import type { Draft, Refuse } from "./draft.ts";
import { draftOf, withBareWeights } from "./notes.ts";

/** A line in bold, or one word and a colon, is a heading of the lowest rank. */
export const HEADING = /^(?:(#{1,6})\s+(.+)|\*\*([^*]+)\*\*:?\s*|(\w+):\s*)$/;
const OF_REQUIRED = /^(required|mandatory|must([- ]haves?)?)( criteria)?:?$/i;

interface RubricSection {
  heading: Draft;
  /** The line of the next heading that is not below this one. */
  end: number;
  prose: string;
}

/**
 * A heading's weight is shared among the criteria under it, and its `required` holds for each. With none under it,
 * it is a criterion itself. So is every heading with a text, in a rubric that has nothing else.
 */
export function underHeadings(lines: readonly string[], listed: Draft[], refuse: Refuse): Draft[] {
  const sections = sectionsOf(lines, refuse);
  const hasSetting = ({ heading }: RubricSection): boolean =>
    heading.weight !== undefined || heading.required !== undefined;
  const isLeaf = ({ heading, end }: RubricSection, index: number): boolean =>
    (sections[index + 1]?.heading.line ?? end) >= end && !listed.some(({ line }) => line > heading.line && line < end);
  const leaves = sections.filter(isLeaf).filter(({ heading }) => !OF_REQUIRED.test(heading.text));
  const described = leaves.filter(({ prose }) => prose !== "");
  const own = leaves.filter(
    (leaf) => hasSetting(leaf) || (listed.length === 0 && described.length > 1 && leaf.prose !== ""),
  );
  let drafts = [
    ...listed,
    ...own.map(({ heading, prose }) => ({
      ...heading,
      text: [heading.text.replace(/:$/, ""), prose].filter(Boolean).join(": "),
    })),
  ];
  // From the last, so that a subsection is settled before the section that holds it.
  for (const section of sections.toReversed()) drafts = shared(section, drafts);
  return drafts.sort((a, b) => a.line - b.line);
}

function shared({ heading, end }: RubricSection, drafts: Draft[]): Draft[] {
  const isInside = ({ line }: Draft): boolean => line > heading.line && line < end;
  const total = drafts.filter(isInside).reduce((sum, { weight = 1 }) => sum + weight, 0);
  const required = heading.required ?? (OF_REQUIRED.test(heading.text) || undefined);
  return drafts.map((draft) => {
    if (!isInside(draft)) return draft;
    const share = heading.weight === undefined || total <= 0 ? undefined : heading.weight / total;
    const weight = share === undefined ? draft.weight : Number((share * (draft.weight ?? 1)).toPrecision(4));
    return { ...draft, weight, required: draft.required ?? required };
  });
}

function sectionsOf(lines: readonly string[], refuse: Refuse): RubricSection[] {
  const headings = lines.flatMap((text, index) => {
    const [found, marks, ...titles] = HEADING.exec(text) ?? [];
    return found ? [{ line: index + 1, rank: marks?.length ?? 7, title: titles.join("") }] : [];
  });
  const ranks = [...new Set(headings.map(({ rank }) => rank))];
  const sections = ranks.flatMap((rank) => {
    const peers = headings.filter((heading) => heading.rank === rank);
    return withBareWeights(peers.map(({ line, title }) => draftOf(line, title, refuse))).map((heading) => {
      const end = headings.find((next) => next.line > heading.line && next.rank <= rank)?.line ?? lines.length + 1;
      const prose = lines.slice(heading.line, end - 1).join(" ");
      return { heading, end, prose: prose.replace(/\s+/g, " ").trim() };
    });
  });
  return sections.sort((a, b) => a.heading.line - b.heading.line);
}
