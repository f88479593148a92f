import { type MarkdownLine, wordsOf } from "./markdown.ts";
import { numberingOf, type Section } from "./outline.ts";
import { POST_COMPLETION } from "./regions.ts";

/** A file, with the requirements that a layout has found in it. */
export interface Outline {
  kind: "checklist" | "user stories" | "plan";
  lines: MarkdownLine[];
  sections: Section[];
  /** The first line of each requirement. */
  heads: MarkdownLine[];
}

/** What the templates of PRDs and specs number besides their stories, which say it again. */
export const RESTATED = /^(?:n?fr|sc)$/;

/** The chapters of background that each tool's template puts around the work, by their titles. */
const CHAPTERS = {
  specKit: [
    "format",
    "path conventions",
    "dependencies",
    "dependencies & execution order",
    "parallel example",
    "implementation strategy",
  ],
  ralphex: ["technical details", "post-completion"],
  bmad: [
    "epic description",
    "existing system context",
    "enhancement details",
    "risk mitigation",
    "goals and background context",
    "user interface design goals",
    "technical assumptions",
    "epic list",
    "fr coverage map",
  ],
  ralph: [
    "introduction",
    "goals",
    "non-goals",
    "design considerations",
    "technical considerations",
    "success metrics",
    "open questions",
  ],
};

/** Those of the template that a file follows. A chapter that someone has added is none of them, and may be work. */
export function templateChaptersOf(outline: Outline): Set<Section> {
  const titles = titlesOf(outline);
  const heads = new Set(outline.heads);
  const isChapter = ({ heading, body }: Section): boolean => {
    // Without its number, and what follows a colon or stands in brackets.
    const [title = ""] = heading.title.replace(/^\P{L}+/u, "").split(/[:(/]/);
    return titles.includes(title.trim().toLowerCase()) && !body.some((line) => heads.has(line));
  };
  return new Set(outline.sections.filter(isChapter));
}

function titlesOf({ kind, lines, sections, heads }: Outline): string[] {
  const seriesOf = (line: MarkdownLine): string => numberingOf(wordsOf(line))?.series ?? "";
  const hasChapter = (series: string): boolean => sections.some(({ line }) => seriesOf(line) === series);
  if (kind === "checklist")
    return hasChapter("phase") && heads.some((line) => seriesOf(line) === "t") ? CHAPTERS.specKit : [];
  if (kind === "plan")
    return sections.some(({ heading }) => POST_COMPLETION.test(heading.title)) ? CHAPTERS.ralphex : [];
  return [
    ...(hasChapter("epic") ? CHAPTERS.bmad : []),
    ...(lines.some((line) => RESTATED.test(seriesOf(line))) ? CHAPTERS.ralph : []),
  ];
}
