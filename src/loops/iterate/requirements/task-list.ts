import { z } from "zod";
import { listOf, word as untrimmed } from "../../../config/values.ts";
import { PawlError } from "../../../system/errors.ts";
import { listSome } from "../../../system/text.ts";
import type { Data, DataPath } from "./data.ts";
import { parseJsonData } from "./json.ts";
import { priorityOf } from "./mentions.ts";
import { type ParsedTaskFile, type Requirement, refuseTooMany, type Splice, type TaskSource } from "./requirement.ts";
import { parseYamlData } from "./yaml.ts";

type TaskFields = Record<string, unknown>;

const LISTS = ["userstories", "stories", "tasks", "features", "requirements"];
const FLAGS = ["passes", "completed", "done"];
const DONE = /^(true|yes|done|completed?|passed)$/i;

const fields = z.record(z.string(), z.unknown(), "must have fields, such as `title`");
const word = untrimmed.transform((value) => value.trim());
const words = z.preprocess((value) => (typeof value === "string" ? value.split(",") : value), listOf(word));
const prose = z.union([word, z.array(word).transform((lines) => lines.join("\n"))], "must be text");
const criterion = z.union([word, fields.transform((all) => Object.entries(all).map(asLine).join("; "))]);

/** By keys in lower case and without `_`, since files differ in that. */
const partSchema = z.object({
  id: word.optional(),
  title: word.optional(),
  name: word.optional(),
  description: prose.optional(),
  details: prose.optional(),
  status: word.optional(),
  passes: word.optional(),
  completed: word.optional(),
  done: word.optional(),
});

const taskSchema = partSchema.extend({
  teststrategy: prose.optional(),
  notes: prose.optional(),
  files: words.optional(),
  acceptancecriteria: listOf(criterion).optional(),
  steps: z.array(criterion).optional(),
  priority: word.optional(),
  dependson: words.optional(),
  dependencies: words.optional(),
  parallelgroup: word.optional(),
  subtasks: z
    .array(z.preprocess((value) => withPlainKeys(typeof value === "string" ? { title: value } : value), partSchema))
    .default([]),
});

type TaskPart = z.output<typeof partSchema>;
type ListedTask = z.output<typeof taskSchema>;

export function isData({ path, text }: TaskSource): boolean {
  return /\.(json|ya?ml)$/i.test(path) || /^\s*(\[\s*)?\{\s*"/.test(text);
}

/** JSON or YAML with a list of tasks: Ralph's `prd.json`, Task Master's `tasks.json`, ralphy's YAML and their like. */
export function readTaskList(source: TaskSource): ParsedTaskFile {
  const data = /\.ya?ml$/i.test(source.path) ? parseYamlData(source) : parseJsonData(source);
  const { path, list, notes } = findList(source, data.value);
  refuseTooMany(source.path, list.length);
  const tasks = list.map((raw, index) => taskOf(raw, `${source.path}: task ${index + 1}`));
  const isGraph =
    tasks.some((task) => task.dependson ?? task.dependencies) && !tasks.some((task) => task.parallelgroup);
  const usualFlag = list.map(flagOf).find(Boolean) ?? customaryFlag(path, isGraph);
  const { project, description } = z.object({ project: word, description: word }).partial().catch({}).parse(data.value);
  return {
    kind: "task list",
    background: [project, description].filter(Boolean).join(": "),
    requirements: tasks.map((task, index) => requirementOf(task, index, isGraph)),
    notes,
    ticks: (index) => ticksOf(data, [...path, index], list[index], usualFlag),
  };
}

/** At the top, or under one of Task Master's tags. */
function findList({ path, tag }: TaskSource, value: unknown): { path: DataPath; list: unknown[]; notes: string[] } {
  const own = Array.isArray(value) ? { path: [], list: value } : listIn(value);
  const tagged = Object.entries(fields.catch({}).parse(own ? {} : value)).flatMap(([name, inner]) => {
    const found = listIn(inner);
    return found ? { name, path: [name, ...found.path], list: found.list } : [];
  });
  const names = listSome(tagged.map(({ name }) => name));
  const wanted = tagged.find(({ name }) => name === (tag ?? "master"));
  if (tag !== undefined && !wanted)
    throw new PawlError("usage", `${path} has no tag "${tag}".`, names && `It has: ${names}.`);
  const found = own ?? wanted ?? tagged[0];
  if (!found)
    throw new PawlError("usage", `${path} holds no list of tasks.`, "pawl looks for `userStories` or `tasks`.");
  if (found.list.length === 0) throw new PawlError("usage", `The list ${found.path.join(".")} in ${path} is empty.`);
  const isGuess = tagged.length > 1 && tag === undefined;
  return { ...found, notes: isGuess ? [`This is the tag "${found.path[0]}". --tag chooses among: ${names}.`] : [] };
}

function listIn(value: unknown): { path: DataPath; list: unknown[] } | undefined {
  const lists = LISTS.flatMap((name) => keyIn(value, [name]) ?? []).flatMap((key) => {
    const list = fields.parse(value)[key];
    return Array.isArray(list) ? { path: [key], list } : [];
  });
  return lists.find(({ list }) => list.length > 0) ?? lists[0];
}

function taskOf(raw: unknown, where: string): ListedTask {
  const parsed = fields.pipe(taskSchema).safeParse(withPlainKeys(raw));
  if (parsed.success && titleOf(parsed.data)) return parsed.data;
  const [issue] = parsed.error?.issues ?? [];
  const field = issue?.path.length ? `: ${keyIn(raw, [String(issue.path[0])])}` : "";
  throw new PawlError("usage", `${where}${field} ${issue?.message ?? "has no title"}.`);
}

function requirementOf(task: ListedTask, index: number, isGraph: boolean): Requirement {
  const title = titleOf(task);
  const parts = task.subtasks.filter((part) => !shelvingOf(part));
  const paragraphs = [
    task.description !== title && task.description,
    task.details,
    task.teststrategy && `How to test it: ${task.teststrategy}`,
    task.notes && `Notes: ${task.notes}`,
    task.files?.length && `Files to read first: ${task.files.join(", ")}`,
    ...parts.map((part) => part.details && !isDone(part) && `On "${titleOf(part)}": ${part.details}`),
  ];
  const isParallel = task.parallelgroup && task.parallelgroup !== "0";
  return {
    id: task.id || `${index + 1}`,
    title,
    description: paragraphs.filter(Boolean).join("\n\n"),
    criteria: [
      ...(task.acceptancecriteria ?? task.steps ?? []),
      ...parts.map((part) => [...new Set([titleOf(part), part.description])].filter(Boolean).join(": ")),
    ].filter(Boolean),
    done: isDone(task),
    shelved: shelvingOf(task),
    priority: priorityOf(task.priority ?? ""),
    dependsOn: (task.dependson ?? task.dependencies ?? []).filter(Boolean),
    parent: null,
    group: isGraph ? "all" : isParallel ? (task.parallelgroup ?? null) : null,
  };
}

/** A task's subtasks are its acceptance criteria, and are done with it, as Task Master itself has it. */
function ticksOf(data: Data, path: DataPath, raw: unknown, usualFlag: string): Splice[] {
  const tick = (at: DataPath, key: string): Splice => data.set(at, key, plainKey(key) === "status" ? "done" : true);
  const key = keyIn(raw, ["subtasks"]) ?? "";
  const subtasks = z.array(z.unknown()).catch([]).parse(fields.parse(raw)[key]);
  const ofParts = subtasks.flatMap((subtask, index) => {
    const flag = flagOf(subtask);
    const part = flag && partSchema.parse(withPlainKeys(subtask));
    return part && !isDone(part) && !shelvingOf(part) ? tick([...path, key, index], flag) : [];
  });
  return [tick(path, flagOf(raw) ?? usualFlag), ...ofParts];
}

function titleOf({ title, name, description }: TaskPart): string {
  return title || name || description || "";
}

function isDone({ passes, completed, done, status }: TaskPart): boolean {
  return DONE.test(passes ?? completed ?? done ?? status ?? "");
}

function shelvingOf({ status = "" }: TaskPart): Requirement["shelved"] {
  return /^cancell?ed$/i.test(status) ? "cancelled" : /^deferred$/i.test(status) ? "deferred" : null;
}

/** The key that says whether it is done. */
function flagOf(raw: unknown): string | undefined {
  return keyIn(raw, [...FLAGS, "status"]);
}

/** For a file in which no task has one yet: Ralph's, Task Master's, or else ralphy's. */
function customaryFlag(listPath: DataPath, isGraph: boolean): string {
  if (/stories/i.test(`${listPath.at(-1)}`)) return "passes";
  return isGraph ? "status" : "completed";
}

/** The first of these keys that is there, as the file spells it. */
function keyIn(value: unknown, names: string[]): string | undefined {
  const keys = Object.keys(fields.catch({}).parse(value));
  return names.map((name) => keys.find((key) => plainKey(key) === name)).find(Boolean);
}

/** With its keys as the schema has them, and without those that hold nothing. */
function withPlainKeys(value: unknown): unknown {
  const all: TaskFields | undefined = fields.safeParse(value).data;
  if (!all) return value;
  return Object.fromEntries(
    Object.entries(all).flatMap(([key, held]) => (held === null ? [] : [[plainKey(key), held]])),
  );
}

function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

function asLine([key, value]: [string, unknown]): string {
  return `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
}
