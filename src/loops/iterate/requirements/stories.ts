import { BULLET_OR_NUMBER } from "../../../system/bullets.ts";
import { count, listSome } from "../../../system/text.ts";
import { isNumberedTask } from "./checklist.ts";
import { type Heading, type MarkdownLine, textOf, unbolded } from "./markdown.ts";
import { dependenciesIn, priorityIn } from "./mentions.ts";
import { type ParsedTaskFile, type Requirement, refuseTooMany, type Splice } from "./requirement.ts";
import { statedNeeds } from "./story-needs.ts";

interface StorySection {
  line: MarkdownLine;
  heading: Heading;
  /** Down to the next heading of its level or above. */
  body: MarkdownLine[];
}

const OUTLINE_NUMBER = String.raw`^(?:\d+(?:\.\d+)*\.?\s+)?[^\p{L}\d]{0,4}`;
const STORY_WORDS =
  "user[ -]story|story|requirement|historia(?: de usuario)?|história(?: de usuário)?|récit(?: utilisateur)?|anforderung|история|用户故事|ユーザーストーリー";
const CRITERIA_WORDS =
  "acceptance (?:criteria|scenarios)|criterios de aceptación|critérios de aceit\\S+|critères d.acceptation|akzeptanzkriterien|критерии при[её]мки|验收标准|受け入れ(?:基準|条件)";

/** `US-001: …`, or an id of the project's own such as `AUTH-2: …`. */
const CODED = new RegExp(
  String.raw`${OUTLINE_NUMBER}(?<id>(?<prefix>[a-z]{1,8})[-_]?\d+(?:[.-]\d+)*[a-z]?)\b\]?`,
  "iu",
);
const STORY_PREFIX = /^(US|FR|REQ|STORY|HU)$/i;
/** `User Story 1 - …` */
const WORDED = new RegExp(
  String.raw`${OUTLINE_NUMBER}(?:${STORY_WORDS})\s?#?(?<id>(?:[a-z]{1,8}-)?\d+(?:\.\d+)*|(?=:))`,
  "iu",
);
const CRITERIA_LABEL = new RegExp(String.raw`^[\s#*_-]{0,12}(?:${CRITERIA_WORDS})[\s*_:：]{0,6}$`, "iu");
const NARRATIVE = /\bas an? .{1,100}\bI (want|need|can|would like)\b/i;
const LIST_ITEM = new RegExp(String.raw`^\s*${BULLET_OR_NUMBER}\s*(?=\S)`);
/** A story with no box has nowhere else to be ticked. */
const DONE_MARK = "✅";

/** Markdown whose headings are user stories, with their boxes as acceptance criteria. */
export function readStories(path: string, lines: MarkdownLine[]): ParsedTaskFile | undefined {
  const stories = lines.some(isNumberedTask) ? [] : findStories(sectionsOf(lines));
  const boxes = lines.filter(({ box }) => box).length;
  const ownBoxes = stories.flatMap(boxesOf).length;
  // A checklist may well have a heading that names a story.
  const isChecklist = boxes > 2 * ownBoxes && !stories.some(readsAsStory);
  if (stories.length === 0 || isChecklist) return undefined;
  refuseTooMany(path, stories.length);

  const names = stories.map(({ heading }) => nameOf(heading));
  const areNamed = new Set(names.map(({ id }) => id)).size === names.length || names.every(({ id }) => /^\D/.test(id));
  const idOf = (index: number): string => (areNamed && names[index]?.id) || `${index + 1}`;
  const titles = new Map(names.map(({ title }) => [title.toLowerCase(), title]));
  const stated = stories.map(({ body }) => statedNeeds(body, titles));
  const isGraph = stated.every((needs) => needs?.isClear);
  const unclear = stated.flatMap((needs, index) => (needs && !needs.isClear ? idOf(index) : []));
  return {
    kind: "user stories",
    background: textOf(lines.slice(0, (stories[0]?.line.number ?? 1) - 1)),
    requirements: stories.map((story, index) => {
      const content = contentOf(story);
      const dependsOn = [...new Set([...content.dependsOn, ...(stated[index]?.names ?? [])])];
      const { title } = nameOf(story.heading);
      return { id: idOf(index), title, group: isGraph ? "all" : null, ...content, dependsOn };
    }),
    notes: [
      boxes > ownBoxes && `Boxes outside the stories are not tasks: ${count(boxes - ownBoxes, "line")}.`,
      unclear.length > 0 &&
        `"Depends on" names no story in ${listSome(unclear)}, so the stories are built one at a time. Give ids, titles or "none".`,
    ].filter((note) => typeof note === "string"),
    ticks: (index) => stories.slice(index, index + 1).flatMap(ticksOf),
  };
}

function sectionsOf(lines: MarkdownLine[]): StorySection[] {
  const sections: StorySection[] = [];
  let open: StorySection[] = [];
  for (const line of lines) {
    const { heading } = line;
    if (heading) open = open.filter((section) => section.heading.level < heading.level);
    for (const { body } of open) body.push(line);
    if (!heading) continue;
    const section = { line, heading, body: [] };
    sections.push(section);
    open.push(section);
  }
  return sections;
}

/** Those that the headings name as stories or, if there are none, those that read like one. The innermost count. */
function findStories(sections: StorySection[]): StorySection[] {
  const prefixOf = ({ heading }: StorySection): string => CODED.exec(heading.title)?.groups?.prefix ?? "";
  const told = sections.filter((section) => section.heading.level > 1 && readsAsStory(section));
  const candidates = [
    sections.filter((section) => WORDED.test(section.heading.title) || /^(US|STORY|HU)$/i.test(prefixOf(section))),
    sections.filter((section) => STORY_PREFIX.test(prefixOf(section))),
    told.filter(({ heading }) => !CRITERIA_LABEL.test(heading.title)),
    sections.filter(({ heading, body }) => /^[A-Z]{2,8}-\d+:/.test(heading.title) && body.some(({ box }) => box)),
  ];
  const found = candidates.find(({ length }) => length > 0) ?? [];
  return found.filter(({ body }, index) => (found[index + 1]?.line.number ?? Infinity) > (body.at(-1)?.number ?? 0));
}

/** It has one list of acceptance criteria, or one "As a …, I want …" with boxes. Several are no one story. */
function readsAsStory({ body }: StorySection): boolean {
  const timesOf = (pattern: RegExp): number =>
    body.filter((line) => !line.isLiteral && !line.box && pattern.test(line.text)).length;
  const isUnderTask = body.some(({ text, indent }) => indent > 0 && CRITERIA_LABEL.test(text));
  return (timesOf(CRITERIA_LABEL) === 1 && !isUnderTask) || (timesOf(NARRATIVE) === 1 && body.some(({ box }) => box));
}

function nameOf({ title }: Heading): { id: string; title: string } {
  const found = WORDED.exec(title) ?? CODED.exec(title) ?? /^(?<id>\d+(?:\.\d+)*)[.)]?\s/.exec(title);
  const rest = title.slice(found?.[0].length).replace(/^[\s:：.–—-]+/, "");
  return {
    id: found?.groups?.id ?? "",
    title: (rest.replace(DONE_MARK, "").trim() || title.replace(DONE_MARK, "")).trim(),
  };
}

function contentOf(story: StorySection): Omit<Requirement, "id" | "title" | "group"> {
  const { line, heading, body } = story;
  const boxes = body.filter(({ box }) => box);
  const criteria = new Set(boxes.length > 0 ? boxes : listedCriteria(body));
  const description = textOf(body.filter((line) => !criteria.has(line) && !CRITERIA_LABEL.test(line.text)));
  const isTicked = boxes.length > 0 && boxes.every(({ box }) => box?.isTicked);
  return {
    description,
    criteria: [...criteria].map(({ box, text }) => unbolded(box?.label ?? text.replace(LIST_ITEM, ""))),
    done: line.box?.isTicked ?? (isTicked || (boxes.length === 0 && heading.title.includes(DONE_MARK))),
    shelved: null,
    priority: priorityIn(`${heading.title}\n${description}`),
    dependsOn: dependenciesIn(`${heading.title}\n${description}`),
    parent: null,
  };
}

/** The items of the list under "Acceptance criteria". */
function listedCriteria(body: MarkdownLine[]): MarkdownLine[] {
  const start = body.findIndex(({ text }) => CRITERIA_LABEL.test(text));
  const rest = start < 0 ? [] : body.slice(start + 1).filter(({ text, isLiteral }) => text && !isLiteral);
  const end = rest.findIndex(({ text, indent }) => indent === 0 && !LIST_ITEM.test(text));
  return rest.slice(0, end < 0 ? undefined : end).filter(({ text }) => LIST_ITEM.test(text));
}

function boxesOf({ line, body }: StorySection): NonNullable<MarkdownLine["box"]>[] {
  return [line, ...body].flatMap(({ box }) => box ?? []);
}

function ticksOf(story: StorySection): Splice[] {
  const boxes = boxesOf(story);
  if (boxes.length === 0) return [{ start: story.heading.end, end: story.heading.end, text: ` ${DONE_MARK}` }];
  return boxes.filter(({ isTicked }) => !isTicked).map(({ tick }) => tick);
}
