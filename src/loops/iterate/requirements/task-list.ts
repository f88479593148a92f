import { z } from "zod";
import { PawlError } from "../../../system/errors.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import type { DataPath } from "./data.ts";
import { parseJsonData } from "./json.ts";
import {
  asLine,
  doubtsOf,
  fields,
  flagOf,
  holdsList,
  holdsTasks,
  keyIn,
  LISTS,
  listDoubt,
  requirementOf,
  taskOf,
  ticksOf,
  word,
} from "./listed-task.ts";
import { type ParsedTaskFile, refuseTooMany, type TaskSource } from "./requirement.ts";
import { stateOf } from "./status.ts";
import { parseYamlData } from "./yaml.ts";

export function isData({ path, text }: TaskSource): boolean {
  return /\.(json|ya?ml)$/i.test(path) || /^\s*(\[\s*)?\{\s*"/.test(text);
}

/**
 * JSON or YAML with a list of tasks: Ralph's `prd.json`, Task Master's `tasks.json`, ralphy's YAML and their like.
 * Undefined if its lists are of another shape.
 */
export function readTaskList(source: TaskSource): ParsedTaskFile | undefined {
  const data = /\.ya?ml$/i.test(source.path) ? parseYamlData(source) : parseJsonData(source);
  const found = findList(source, data.value);
  if (!found) return undefined;
  const { path, list, notes } = found;
  refuseTooMany(source.path, list.length);
  if (!list.some((raw) => keyIn(raw, ["title", "name", "description"]))) return undefined;
  const tasks = list.map((raw, index) => taskOf(raw, `${source.path}: task ${index + 1}`));
  const isGraph =
    tasks.some((task) => task.dependson ?? task.dependencies) && !tasks.some((task) => task.parallelgroup);
  const usualFlag = list.map(flagOf).find(Boolean) ?? customaryFlag(path, isGraph);
  const statuses = tasks.flatMap(({ status, state }) => status ?? state ?? []);
  const doneWord =
    statuses.find((status) => stateOf(status) === "done") ?? (statuses.includes("open") ? "closed" : "done");
  const { project, description } = z.object({ project: word, description: word }).partial().catch({}).parse(data.value);
  const beside = Object.entries(
    fields.catch({}).parse(path.length > 1 ? fields.parse(data.value)[path[0] ?? ""] : data.value),
  );
  const lists = beside.filter(([key, held]) => key !== path.at(-1) && Array.isArray(held) && held.length > 0);
  const names = listSome(lists.map(([key]) => oneLine(key, 40)));
  return {
    kind: "task list",
    background: [[project, description].filter(Boolean).join(": "), ...lists.map(asLine)].filter(Boolean).join("\n"),
    requirements: tasks.map((task, index) => requirementOf(task, list[index], index, isGraph)),
    notes: [...notes, ...(names ? [`Left out, as background and not work: ${names}.`] : [])],
    doubts: [
      ...beside.flatMap(([key, held]) => (key !== path.at(-1) && holdsTasks(held) ? listDoubt(key) : [])),
      ...tasks.flatMap((task, index) => doubtsOf(task, list[index])),
    ],
    ticks: (index) => ticksOf(data, [...path, index], list[index], usualFlag, doneWord),
  };
}

/** At the top, or under one of Task Master's tags. */
function findList(
  { path, tag }: TaskSource,
  value: unknown,
): { path: DataPath; list: unknown[]; notes: string[] } | undefined {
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
  if (!found && holdsList(value)) return undefined;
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

/** For a file in which no task has one yet: Ralph's, Task Master's, or else ralphy's. */
function customaryFlag(listPath: DataPath, isGraph: boolean): string {
  if (/stories/i.test(`${listPath.at(-1)}`)) return "passes";
  return isGraph ? "status" : "completed";
}
