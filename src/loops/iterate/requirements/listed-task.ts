import { z } from "zod";
import { listOf, word as untrimmed } from "../../../config/values.ts";
import { PawlError } from "../../../system/errors.ts";
import { oneLine } from "../../../system/text.ts";
import type { Data, DataPath } from "./data.ts";
import { asManual, isMarked } from "./marks.ts";
import { priorityOf } from "./mentions.ts";
import { isManual } from "./regions.ts";
import type { Doubt, Requirement, Splice } from "./requirement.ts";
import { type State, shelvingOf, stateOf } from "./status.ts";

type TaskFields = Record<string, unknown>;

export const LISTS = ["userstories", "stories", "tasks", "features", "requirements"];
/** In the order in which they decide. */
const FLAGS = ["passes", "completed", "done", "status", "state"] as const;

export const fields = z.record(z.string(), z.unknown(), "must have fields, such as `title`");
export const word = untrimmed.transform((value) => value.trim());
const words = z.preprocess((value) => (typeof value === "string" ? value.split(",") : value), listOf(word));
/** As `bd list --json` prints them. */
const links = z
  .array(z.object({ depends_on_id: word, type: word }))
  .transform((all) => all.flatMap(({ depends_on_id, type }) => (type === "blocks" ? depends_on_id : [])));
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
  state: word.optional(),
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
  dependencies: z.union([words, links], "must be text").optional(),
  parallelgroup: word.optional(),
  subtasks: z
    .array(z.preprocess((value) => withPlainKeys(typeof value === "string" ? { title: value } : value), partSchema))
    .default([]),
});

type TaskPart = z.output<typeof partSchema>;
type ListedTask = z.output<typeof taskSchema>;

/** Whatever may mean that an open task is not to be built, and tasks under a key that code does not read. */
export function doubtsOf(task: ListedTask, raw: unknown): Doubt[] {
  const inner = otherFieldsOf(raw).filter(
    ([key, held]) => holdsTasks(held) || (LISTS.includes(plainKey(key)) && holdsList(held, true)),
  );
  const isOpen = !isDone(task) && !shelvingIn(task);
  const flags = isOpen ? otherFieldsOf(raw).filter(([, held]) => held === true) : [];
  const statuses = isOpen ? FLAGS.flatMap((flag) => task[flag] ?? []).filter((one) => stateOf(one) !== "open") : [];
  const title = titleOf(task);
  return [
    ...statuses.map((status) => ({ what: `the status "${oneLine(status, 40)}"` })),
    ...(isOpen && !isManual(title) && isMarked(title) ? [{ what: `a mark in "${oneLine(title, 40)}"` }] : []),
    ...flags.map(([key]) => ({ what: `the flag "${oneLine(key, 40)}"` })),
    ...inner.map(([key]) => listDoubt(key)),
  ];
}

export function listDoubt(key: string): Doubt {
  return { what: `the list "${oneLine(key, 40)}"` };
}

/** Whether there is a list in it, at any depth, of things with a title or a flag. */
export function holdsTasks(value: unknown): boolean {
  if (Array.isArray(value) && value.some((item) => keyIn(item, ["title", ...FLAGS]))) return true;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsTasks);
}

export function holdsList(value: unknown, ofFields = false): boolean {
  if (Array.isArray(value)) return value.some((item) => !ofFields || typeof item === "object");
  return typeof value === "object" && value !== null && Object.values(value).some((held) => holdsList(held, ofFields));
}

/** Those that have no meaning to pawl, and may well have one to a builder. */
function otherFieldsOf(raw: unknown): [string, unknown][] {
  const isEmpty = (held: unknown): boolean =>
    held === null || held === "" || (Array.isArray(held) && held.length === 0);
  return Object.entries(fields.parse(raw)).filter(
    ([key, held]) => !Object.hasOwn(taskSchema.shape, plainKey(key)) && !isEmpty(held),
  );
}

export function taskOf(raw: unknown, where: string): ListedTask {
  const parsed = fields.pipe(taskSchema).safeParse(withPlainKeys(raw));
  if (parsed.success && titleOf(parsed.data)) return parsed.data;
  const [issue] = parsed.error?.issues ?? [];
  const field = issue?.path.length ? `: ${keyIn(raw, [String(issue.path[0])])}` : "";
  throw new PawlError("usage", `${where}${field} ${issue?.message ?? "has no title"}.`);
}

export function requirementOf(task: ListedTask, raw: unknown, index: number, isGraph: boolean): Requirement {
  const title = titleOf(task);
  const parts = task.subtasks.filter((part) => !shelvingIn(part));
  const paragraphs = [
    task.description !== title && task.description,
    task.details,
    task.teststrategy && `How to test it: ${task.teststrategy}`,
    task.notes && `Notes: ${task.notes}`,
    task.files?.length && `Files to read first: ${task.files.join(", ")}`,
    ...parts.map((part) => part.details && !isDone(part) && `On "${titleOf(part)}": ${part.details}`),
    ...otherFieldsOf(raw).map(asLine),
    task.acceptancecriteria && task.steps?.length && `Steps: ${task.steps.join("; ")}`,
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
    shelved: shelvingIn(task),
    ...asManual(title, !isDone(task) && !shelvingIn(task)),
    priority: priorityOf(task.priority ?? ""),
    dependsOn: (task.dependson ?? task.dependencies ?? []).filter(Boolean),
    parent: null,
    group: isGraph ? "all" : isParallel ? (task.parallelgroup ?? null) : null,
  };
}

/** A task's subtasks are its acceptance criteria, and are done with it, as Task Master itself has it. */
export function ticksOf(data: Data, path: DataPath, raw: unknown, usualFlag: string, doneWord: string): Splice[] {
  const tick = (at: DataPath, key: string): Splice =>
    data.set(at, key, plainKey(key).startsWith("stat") ? doneWord : true);
  const key = keyIn(raw, ["subtasks"]) ?? "";
  const subtasks = z.array(z.unknown()).catch([]).parse(fields.parse(raw)[key]);
  const ofParts = subtasks.flatMap((subtask, index) => {
    const flag = flagOf(subtask);
    const part = flag && partSchema.parse(withPlainKeys(subtask));
    return part && !isDone(part) && !shelvingIn(part) ? tick([...path, key, index], flag) : [];
  });
  return [tick(path, flagOf(raw) ?? usualFlag), ...ofParts];
}

function titleOf({ title, name, description }: TaskPart): string {
  return title || name || description || "";
}

function stateIn(part: TaskPart): State | undefined {
  return stateOf(FLAGS.map((flag) => part[flag]).find((value) => value !== undefined) ?? "");
}

function isDone(part: TaskPart): boolean {
  return stateIn(part) === "done";
}

/** Under whichever key it stands: `"passes": false` beside it only says that it is not done. */
function shelvingIn(part: TaskPart): Requirement["shelved"] {
  return FLAGS.map((flag) => shelvingOf(stateOf(part[flag] ?? ""))).find(Boolean) ?? null;
}

/** The key that says whether it is done. */
export function flagOf(raw: unknown): string | undefined {
  return keyIn(raw, FLAGS);
}

/** The first of these keys that is there, as the file spells it. */
export function keyIn(value: unknown, names: readonly string[]): string | undefined {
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
  const plain = key.toLowerCase().replace(/[-_ ]/g, "");
  return plain === "acceptance" || plain === "criteria" ? "acceptancecriteria" : plain;
}

export function asLine([key, value]: [string, unknown]): string {
  return `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
}
