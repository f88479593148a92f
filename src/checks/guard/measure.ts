import type { Check } from "../check.ts";
import { type Benchmark, type BenchmarkReach, isAmong } from "./benchmark-files.ts";
import {
  isRunConfig,
  isRunnerConfig,
  isRunnerHook,
  isRunnerShadow,
  isTestCaseFile,
  isTestFile,
  matching,
  toolConfigsOf,
} from "./patterns.ts";
import type { Reach } from "./reach.ts";
import { SHARED_FILES, type SharedFile } from "./shared-files.ts";

/** What the work is measured by. It changes only by a ruling, or with the person's leave. */
export interface Measure {
  /** The commit that holds the tests and settings as they stand. */
  commit: string;
  /** With the holdout. */
  checks: Check[];
  reach: Reach;
  /** The files that only the holdout runs. No builder sees them. */
  hidden: string[];
  /** With the files that only it loads. */
  benchmark?: Benchmark & Pick<BenchmarkReach, "files" | "pure">;
  /** The tests that were written before the work. They may gain cases, and no ruling can allow more. */
  writtenFirst: string[];
  /** The person's globs, from the project's root. `unprotect` wins over everything. */
  protect: string[];
  unprotect: string[];
}

/** What a path is to the measure, going by its name. Names only raise the question. */
export type Protection =
  | { kind: "none" }
  /** Only the person can allow a change. */
  | { kind: "locked" }
  /** Decides how the checks run. */
  | { kind: "settings"; mayBeNew: boolean }
  | { kind: "benchmark" }
  | { kind: "tests" }
  /** Source code that may hold its own tests. */
  | { kind: "inline-tests" }
  | { kind: "shared"; file: SharedFile };

/** The protection of any path, before `unprotect` lifts it. */
export function protectionsOf({ reach, checks, hidden, benchmark, protect }: Measure): (path: string) => Protection {
  const isNamed = matching(protect);
  const isToolConfig = toolConfigsOf(reach.tools);
  const reached = new Set(reach.files);
  return (path) => {
    if (isNamed(path) || isRunConfig(path) || hidden.includes(path)) return { kind: "locked" };
    if (benchmark && isAmong(benchmark.files, path)) return { kind: "benchmark" };
    if (isRunnerHook(path) || checks.some(({ folder }) => isRunnerShadow(folder, path))) {
      return { kind: "settings", mayBeNew: false };
    }
    // A project's first tests need their settings too. But new ones could move a number, such as a linter's count.
    const mayBeNew = !reach.hasTests && !benchmark;
    if (isRunnerConfig(path) || isToolConfig(path)) return { kind: "settings", mayBeNew };
    const file = SHARED_FILES.find(({ name }) => name.test(path));
    if (file) return { kind: "shared", file };
    if (reached.has(path) && !isTestCaseFile(path)) return { kind: "settings", mayBeNew: false };
    if (isTestFile(path)) return { kind: "tests" };
    return { kind: path.endsWith(".rs") ? "inline-tests" : "none" };
  };
}
