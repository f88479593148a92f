import { DEPTH_VARIABLE, nestingDepth } from "./nesting.ts";
import type { Environment } from "./process.ts";

/**
 * Variables that describe pawl's own parent. Git's would point a child at the person's repository and index when
 * pawl runs from a hook; Node's would make a nested `node --test` skip its files and exit 0.
 */
const PARENT_ONLY = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "NODE_TEST_CONTEXT",
];

/** pawl's environment as a child should see it. */
export function inheritedEnvironment(): Readonly<Environment> {
  const inherited = Object.entries(process.env).filter(([name]) => !PARENT_ONLY.includes(name));
  return {
    ...Object.fromEntries(inherited.map(([name, value]) => [usualSpelling(name), value])),
    [DEPTH_VARIABLE]: String(nestingDepth() + 1),
  };
}

/** Windows calls it `Path`. `process.env` answers to any case there, but a copy of it does not. */
function usualSpelling(name: string): string {
  return process.platform === "win32" && name.toUpperCase() === "PATH" ? "PATH" : name;
}
