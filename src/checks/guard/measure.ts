import {
  isRunConfig,
  isRunnerConfig,
  isRunnerHook,
  isRunnerShadow,
  isTestCaseFile,
  isTestFile,
  matching,
  TOOL_CONFIGS,
} from "./patterns.ts";
import type { Reach } from "./reach.ts";
import { SHARED_FILES, type SharedFile } from "./shared-files.ts";

/** What the work is measured by. The agent may change the work, never this. */
export interface Measure {
  /** The commit that holds the tests and settings as they must stay. */
  commit: string;
  reach: Reach;
  /** The folders that the checks run in. */
  folders: string[];
  /** The person's globs, from the project's root. `unprotect` wins over everything. */
  protect: string[];
  unprotect: string[];
}

/** How a path is protected. */
export type Protection =
  | { kind: "none" }
  /** May be neither changed nor deleted, nor added unless `mayBeNew`. */
  | { kind: "frozen"; mayBeNew: boolean }
  /** May gain cases, and may be new. */
  | { kind: "tests" }
  /** Source code whose tests, within it, may only gain cases. */
  | { kind: "inline-tests" }
  | { kind: "shared"; file: SharedFile };

/** The protection of any path, before `unprotect` lifts it. */
export function protectionsOf({ reach, folders, protect }: Measure): (path: string) => Protection {
  const isNamed = matching(protect);
  const isToolConfig = matching(reach.tools.map((tool) => `**/${TOOL_CONFIGS[tool]}`));
  return (path) => {
    const reachesRunner = isRunnerHook(path) || folders.some((folder) => isRunnerShadow(folder, path));
    if (isNamed(path) || isRunConfig(path) || reachesRunner) return { kind: "frozen", mayBeNew: false };
    // A project's first tests need their settings too.
    if (isRunnerConfig(path) || isToolConfig(path)) return { kind: "frozen", mayBeNew: !reach.hasTests };
    if (reach.files.includes(path) && !isTestCaseFile(path)) return { kind: "frozen", mayBeNew: false };
    const file = SHARED_FILES.find(({ name }) => name.test(path));
    if (file) return { kind: "shared", file };
    if (isTestFile(path)) return { kind: "tests" };
    return { kind: path.endsWith(".rs") ? "inline-tests" : "none" };
  };
}
