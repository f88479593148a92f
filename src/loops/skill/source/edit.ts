import { count, listSome, oneLine } from "../../../system/text.ts";
import { changedPaths, contentId, type Files, textOf } from "./files.ts";

/** What was changed, line by line. */
export interface SkillEdit {
  /** The same for the same lines, wherever they are put and however they are spaced. */
  id: string;
  paths: string[];
  added: string[];
  removed: string[];
}

const MAX_EXCERPT_LENGTH = 110;

export function editBetween(before: Files, after: Files): SkillEdit {
  const paths = changedPaths(before, after);
  const linesOf = (files: Files): string[] => paths.flatMap((path) => linesIn(textOf(files.get(path))));
  const [old, current] = [linesOf(before), linesOf(after)];
  const [added, removed] = [without(current, old), without(old, current)];
  // Lines that only moved, or a binary file, can be told apart by nothing but the result.
  const marks =
    added.length + removed.length > 0
      ? [added, removed].map((lines) => lines.join(" ").toLowerCase())
      : paths.flatMap((path) => [path, after.get(path)?.bytes ?? ""]);
  return { id: contentId(marks), paths, added, removed };
}

/** `SKILL.md: 2 lines added, 1 removed`. */
export function describeEdit({ paths, added, removed }: SkillEdit): string {
  return `${listSome(paths, 3)}: ${count(added.length, "line")} added, ${removed.length} removed`;
}

/** `Adds "…" Cuts "…"`. Only for an edit that was not refused, which holds no eval's answer. */
export function quoteChanges(before: string, after: string): string[] {
  const [old, current] = [linesIn(before), linesIn(after)];
  const quoted = (verb: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${verb} "${oneLine(lines.join(" "), MAX_EXCERPT_LENGTH)}"`] : [];
  return [...quoted("Adds", without(current, old)), ...quoted("Cuts", without(old, current))];
}

export function isCut({ added, removed }: SkillEdit): boolean {
  return added.join("").length < removed.join("").length;
}

function linesIn(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter(Boolean);
}

/** Each of `others` takes away one equal line. */
function without(lines: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const matches = left.get(line) ?? 0;
    left.set(line, matches - 1);
    return matches <= 0;
  });
}
