import type { Loop } from "../engine/run.ts";
import { goalLoop } from "../loops/goal/goal.ts";
import { reflectLoop } from "../loops/reflect/reflect.ts";

export const LOOPS: Loop<never>[] = [goalLoop, reflectLoop];

export const ROLE_NAMES = ["builder", "judge", "test-writer", "reflector"];
