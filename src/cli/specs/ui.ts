import type { CommandSpec } from "./spec.ts";

export const ui: CommandSpec[] = [];
