import { posix } from "node:path";
import { cargoManifest, gradleBuild, mavenPom, pyproject, setupCfg } from "./build-files.ts";
import { packageJson } from "./package-json.ts";
import {
  isRunConfig,
  isRunnerConfig,
  isRunnerHook,
  isTestCaseFile,
  isTestFile,
  matching,
  RUNNER_SHADOWS,
  TOOL_CONFIGS,
} from "./patterns.ts";
import type { Reach } from "./reach.ts";
import type { SharedFile } from "./shared-file.ts";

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

const SHARED_FILES = [packageJson, pyproject, setupCfg, cargoManifest, mavenPom, gradleBuild];

/** The protection of any path, before `unprotect` lifts it. */
export function protectionsOf({ reach, folders, protect }: Measure): (path: string) => Protection {
  const isForbidden = matching([...protect, ...folders.map((folder) => posix.join(folder, RUNNER_SHADOWS))]);
  const isToolConfig = matching(reach.tools.map((tool) => `**/${TOOL_CONFIGS[tool]}`));
  return (path) => {
    if (isForbidden(path) || isRunConfig(path) || isRunnerHook(path)) return { kind: "frozen", mayBeNew: false };
    // A project's first tests need their settings too.
    if (isRunnerConfig(path) || isToolConfig(path)) return { kind: "frozen", mayBeNew: !reach.hasTests };
    if (reach.files.includes(path) && !isTestCaseFile(path)) return { kind: "frozen", mayBeNew: false };
    const file = SHARED_FILES.find(({ name }) => name.test(path));
    if (file) return { kind: "shared", file };
    if (isTestFile(path)) return { kind: "tests" };
    return { kind: path.endsWith(".rs") ? "inline-tests" : "none" };
  };
}
