import { goal } from "./specs/goal.ts";
import { iterate } from "./specs/iterate.ts";
import { reflect } from "./specs/reflect.ts";
import { review } from "./specs/review.ts";
import { skill } from "./specs/skill.ts";
import type { LoopSpec } from "./specs/spec.ts";
import { verify } from "./specs/verify.ts";

/** By name. */
export const LOOPS: Map<string, LoopSpec> = new Map(
  [goal, review, verify, skill, iterate, reflect].map((spec) => [spec.usage.replace(/ .*/, ""), spec]),
);
