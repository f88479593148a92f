import { z } from "zod";
import { word } from "../../../config/values.ts";
import { PawlError } from "../../../system/errors.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import { parseJsonData } from "./json.ts";
import { isItem, linesOf, wordsOf } from "./markdown.ts";
import { asManual } from "./marks.ts";
import { priorityOf } from "./mentions.ts";
import { type ParsedTaskFile, type Requirement, refuseTooMany, type TaskSource } from "./requirement.ts";
import { shelvingOf, stateOf } from "./status.ts";

const text = z.string().nullish();
const issueSchema = z.object({
  id: z.string().min(1),
  title: z.string(),
  status: z.string(),
  description: text,
  design: text,
  notes: text,
  acceptance_criteria: text,
  priority: word.nullish(),
  issue_type: text,
  dependencies: z.array(z.object({ depends_on_id: z.string(), type: text })).nullish(),
});

type Issue = z.output<typeof issueSchema>;

/** beads also keeps messages, agents and merge requests among its issues. */
const WORK = /^(?:task|bug|feature|epic|chore|story)$/;

/** JSON Lines, by its name or by its second line. */
export function isJsonLines({ path, text }: TaskSource): boolean {
  return /\.(jsonl|ndjson)$/i.test(path) || /^\s*\{.*\}\r?\n\{/.test(text);
}

/** The `issues.jsonl` of beads. Undefined for JSON Lines of any other kind. */
export function readBeads(source: TaskSource): ParsedTaskFile | undefined {
  const rows = [...source.text.matchAll(/[^\r\n]+/g)].filter(([row]) => row.trim());
  refuseTooMany(source.path, rows.length);
  const records = rows.map(({ 0: row, index }) => ({ start: index, data: parseRow(source, row, index) }));
  const issues = records.flatMap(({ data }) => issueSchema.safeParse(data.value).data ?? []);
  if (issues.length < records.length) return undefined;

  const requirements = issues.map(requirementOf);
  const others = issues.filter((issue, index) => !isWork(issue) && !requirements[index]?.done);
  const names = others.map(({ id, issue_type }) => oneLine(`${id} (${issue_type})`));
  return {
    kind: "beads",
    background: "",
    requirements,
    notes: others.length > 0 ? [`Left out unless you name them, as their type is no work: ${listSome(names)}.`] : [],
    doubts: [],
    ticks: (index) =>
      records.slice(index, index + 1).map(({ start, data }) => {
        const splice = data.set([], "status", "closed");
        return { ...splice, start: start + splice.start, end: start + splice.end };
      }),
  };
}

function parseRow({ path, text }: TaskSource, row: string, offset: number): ReturnType<typeof parseJsonData> {
  try {
    return parseJsonData({ path, text: row });
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    const line = text.slice(0, offset).split(/\r\n?|\n/).length;
    throw new PawlError("usage", `${path}:${line}:${error.message.slice(`${path}:1:`.length)}`);
  }
}

function isWork({ issue_type }: Issue): boolean {
  return WORK.test(issue_type || "task");
}

function requirementOf(issue: Issue): Requirement {
  const { id, title, description, design, notes } = issue;
  const linked = (kind: string): string[] =>
    (issue.dependencies ?? []).flatMap(({ type, depends_on_id }) => ((type ?? "blocks") === kind ? depends_on_id : []));
  const state = stateOf(issue.status);
  return {
    id,
    title,
    description: [description, design && `Design: ${design}`, notes && `Notes: ${notes}`].filter(Boolean).join("\n\n"),
    criteria: criteriaOf(issue),
    done: state === "done",
    // Each project may add statuses of its own.
    shelved: shelvingOf(state ?? "deferred") ?? (isWork(issue) ? null : "optional"),
    ...asManual(title, state === "open"),
    priority: priorityOf(issue.priority ?? ""),
    dependsOn: linked("blocks"),
    parent: linked("parent-child")[0] ?? null,
    group: "all",
  };
}

/** One text, which is a list or a sentence. */
function criteriaOf({ id, acceptance_criteria }: Issue): string[] {
  const lines = linesOf({ path: id, text: acceptance_criteria ?? "" }).filter(({ text, heading }) => text && !heading);
  const criteria: string[] = [];
  for (const line of lines) {
    const goesOn = !isItem(line) && (line.indent > 0 || line.isLiteral);
    criteria.push(`${goesOn ? (criteria.pop() ?? "") : ""} ${wordsOf(line)}`.trim());
  }
  return criteria;
}
