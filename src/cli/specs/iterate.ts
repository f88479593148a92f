import type { LoopSpec } from "./spec.ts";

export const iterate: LoopSpec[] = [];
