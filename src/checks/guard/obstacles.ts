import { posix } from "node:path";
import type { History } from "../../workspace/history.ts";
import { type Measure, protectionsOf } from "./measure.ts";
import { isTestCaseFile } from "./patterns.ts";

const MAX_GUESSES = 5;

/** The protected files that a builder has tried to change, or names in giving up. Only ever a suggestion. */
export async function obstacles(
  history: History,
  measure: Measure,
  reason: string,
  tried: string[],
): Promise<string[]> {
  const protectionOf = protectionsOf(measure);
  const isProtected = (path: string): boolean => protectionOf(path).kind !== "none";
  const paths = [...(await history.files(measure.commit)).keys()].filter(isProtected);
  const words = reason.split(/[\s,;:()"'`]+/).map((word) => word.replace(/^\.\/|\.$/g, ""));
  const named = paths.filter((path) => words.some((word) => `/${path}`.endsWith(`/${word}`)));
  const known = [...new Set([...tried.filter(isProtected), ...named])];
  if (known.length > 0 || !/\btests?\b/i.test(reason)) return known;
  const tests = paths.filter(isTestCaseFile);
  return tests.length <= MAX_GUESSES ? tests : [...new Set(tests.map(kindOfTestFile))];
}

/** `src/date.test.ts` gives the glob for all that are named like it. */
function kindOfTestFile(path: string): string {
  const glob = posix
    .basename(path)
    .replace(/^(test[_-]).*(\.\w+)$/, "$1*$2")
    .replace(/^.+([._-](test|spec|cy)s?\.\w+|Tests?\.\w+)$/, "*$1");
  return `**/${glob}`;
}
