import type { LoopSpec } from "./spec.ts";

export const skill: LoopSpec[] = [];
