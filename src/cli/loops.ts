import type { Loop } from "../engine/run.ts";
import { goalLoop } from "../loops/goal/goal.ts";

export const LOOPS: Loop<never>[] = [goalLoop];

export const ROLE_NAMES = ["builder", "judge", "test-writer", "reflector"];
