import { describeSpans, spansOf } from "../../../judging/reading/account.ts";
import { listSome } from "../../../system/text.ts";
import { isNumberedTask } from "./checklist.ts";
import { type Entry, readEntry } from "./entry.ts";
import { findEntries, nameOf, TASK } from "./find-entries.ts";
import type { MarkdownLine } from "./markdown.ts";
import { doubtsOfMarks } from "./marks.ts";
import { numberingOf, placesOf, sectionsOf } from "./outline.ts";
import { AFTER_SOURCE } from "./plan.ts";
import { regionsOf } from "./regions.ts";
import { accountForRest } from "./remainder.ts";
import { type Doubt, type ParsedTaskFile, type Requirement, refuseTooMany } from "./requirement.ts";
import { shareCriteria } from "./shared-criteria.ts";
import { statedNeeds } from "./story-needs.ts";

const ON_STEPS = "Do all its steps, but for any that commits, or that ticks or moves the plan: those are not yours.";

/** Markdown in which each story, or each task of a plan, is one requirement with all that stands under it. */
export function readStories(path: string, lines: MarkdownLine[]): ParsedTaskFile | undefined {
  const sections = sectionsOf(lines);
  const regions = regionsOf(lines);
  const found = lines.some(isNumberedTask) ? undefined : findEntries(lines, sections, regions);
  if (!found) return undefined;
  const { entries, isNamed } = found;
  refuseTooMany(path, entries.length);

  const names = entries.map(({ line }) => nameOf(line));
  const areNamed = new Set(names.map(({ id }) => id)).size === names.length || names.every(({ id }) => /^\D/.test(id));
  const idOf = (index: number): string => (areNamed && names[index]?.id) || `${index + 1}`;
  const titles = new Map(names.map(({ title }) => [title.toLowerCase(), title]));
  const stated = entries.map(({ body }) => statedNeeds(body, titles));
  const isGraph = stated.every((needs) => needs?.isClear);
  const unclear = stated.flatMap((needs, index) => (needs && !needs.isClear && entries.length > 1 ? idOf(index) : []));
  const known = new Set(entries.flatMap(({ line, body }) => [line, ...body]));
  const places = placesOf(
    sections.filter(({ heading }) => numberingOf(heading.title)),
    known,
  );
  const parents = new Map(sections.map(({ line, parent }) => [line, parent?.line]));
  const frontMatter =
    entries.length === 1
      ? lines.slice(
          0,
          lines.findIndex(({ isLiteral }) => !isLiteral),
        )
      : [];
  const placed = entries.map((entry, index) => {
    const { content, ...rest } = readEntry(entry, frontMatter);
    const dependsOn = [...new Set([...content.dependsOn, ...(stated[index]?.names ?? [])])];
    const title = names[index]?.title ?? "";
    const paragraphs = [content.description, places.get(parents.get(entry.line)), entry.kind === "task" && ON_STEPS];
    content.description = paragraphs.filter(Boolean).join("\n\n");
    const requirement: Requirement = { id: idOf(index), title, group: isGraph ? "all" : null, ...content, dependsOn };
    return { head: entry.line, requirement, ...rest };
  });

  const outside = lines.filter((line) => !known.has(line));
  const shared = shareCriteria(outside, regions, sections, placed);
  for (const line of shared.known) known.add(line);
  const kind = entries[0]?.kind === "task" ? "plan" : "user stories";
  const rest = accountForRest({ kind, lines, sections, heads: entries.map(({ line }) => line), known, isNamed });
  const otherBoxes = spansOf(placed.flatMap(({ otherBoxes }) => otherBoxes.map(({ number }) => number)));
  // A reader has weighed the marks already, and a story that is a file of its own goes by its status.
  const isSettled =
    lines.some(({ text }) => text.includes(AFTER_SOURCE)) || (kind === "user stories" && placed.length === 1);
  const marks = isSettled ? [] : doubtsOfMarks(lines, sections, placed);
  return {
    kind,
    background: rest.background,
    requirements: placed.map(({ requirement }) => requirement),
    notes: [
      ...rest.notes,
      otherBoxes.length > 0 && `Left out, as neither criteria nor steps: the boxes on ${describeSpans(otherBoxes)}.`,
      unclear.length > 0 &&
        `"Depends on" names no story in ${listSome(unclear)}, so the stories are built one at a time. Give ids, titles or "none".`,
    ].filter((note) => typeof note === "string"),
    doubts: [...rest.doubts, ...placed.flatMap(({ doubts }) => doubts), ...hiddenTasks(lines, entries), ...marks],
    ticks: (index) => placed[index]?.ticks ?? [],
    sharedTicks: shared.sharedTicks,
  };
}

/** A plan that quotes Markdown often nests its fences wrongly, and the next task then seems to be code. So may an indent. */
function hiddenTasks(lines: MarkdownLine[], entries: Entry[]): Doubt[] {
  const ids = new Set(entries.map(({ line }) => nameOf(line).id));
  const hashes = `${"#".repeat(entries[0]?.line.heading?.level ?? 0)} `;
  return lines.flatMap<Doubt>(({ text, isLiteral, number }) => {
    if (!isLiteral && /^\s{4,}#{2,6} \D{0,12}\d/.test(text)) return { what: "an indented heading", line: number };
    const id = isLiteral && text.startsWith(hashes) ? TASK.exec(text.slice(hashes.length))?.groups?.id : undefined;
    return id && !ids.has(id) && ids.has(`${Number(id) - 1}`) ? { what: "a task in a code block", line: number } : [];
  });
}
