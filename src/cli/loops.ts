import { goal } from "./specs/goal.ts";
import { iterate } from "./specs/iterate.ts";
import { reflect } from "./specs/reflect.ts";
import { skill } from "./specs/skill.ts";
import type { LoopSpec } from "./specs/spec.ts";

/** By name. */
export const LOOPS: Map<string, LoopSpec> = new Map(
  [goal, ...skill, ...iterate, reflect].map((spec) => [spec.usage.replace(/ .*/, ""), spec]),
);

export const ROLE_NAMES: string[] = [...new Set([...LOOPS.values()].flatMap(({ roles }) => roles))];
