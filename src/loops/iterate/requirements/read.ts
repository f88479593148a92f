import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { PawlError } from "../../../system/errors.ts";
import { MEGABYTE, readText } from "../../../system/files.ts";
import { readChecklist } from "./checklist.ts";
import { withKnownDependencies } from "./ids.ts";
import { linesOf } from "./markdown.ts";
import type { ParsedTaskFile, TaskSource } from "./requirement.ts";
import { readStories } from "./stories.ts";
import { isData, readTaskList } from "./task-list.ts";

const MAX_BYTES = 4 * MEGABYTE;

/** Understands a task file of any kind. Prose has no requirements until a planner has split it. */
export function readRequirements(source: TaskSource): ParsedTaskFile {
  const reading = isData(source) ? readTaskList(source) : readMarkdown(source);
  return { ...reading, requirements: withKnownDependencies(source.path, reading.requirements) };
}

/** The file's text with these requirements marked done in its own format, and no other byte changed. */
export function markDone(source: TaskSource, ids: readonly string[]): string {
  const { requirements, ticks } = readRequirements(source);
  const wanted = new Set(ids);
  const splices = requirements
    .flatMap(({ id, done }, index) => (wanted.has(id) && !done ? ticks(index) : []))
    .sort((one, other) => one.start - other.start);
  const marked = splices.map(({ start, text }, index) => source.text.slice(splices[index - 1]?.end ?? 0, start) + text);
  return marked.join("") + source.text.slice(splices.at(-1)?.end);
}

/** A task file's exact text. One that could not be written back byte for byte is refused. */
export function loadTaskFile(path: string): string {
  if (readText(path, MAX_BYTES).trim() === "") {
    throw new PawlError("usage", `${path} is empty.`, "Say in it what is to be built. One line is enough.");
  }
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new PawlError("usage", `${path} is not UTF-8 text.`, "Save it as UTF-8.");
  return bytes.toString();
}

function readMarkdown(source: TaskSource): ParsedTaskFile {
  const lines = linesOf(source);
  const prose: ParsedTaskFile = {
    kind: "prose",
    background: source.text,
    requirements: [],
    notes: [],
    ticks: () => [],
  };
  return readStories(source.path, lines) ?? readChecklist(source.path, lines) ?? prose;
}
