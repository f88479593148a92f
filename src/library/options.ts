import { relative, resolve } from "node:path";
import { z } from "zod";
import { configSchema } from "../config/schema.ts";
import type { Observer } from "../engine/drive.ts";
import type { RunState } from "../engine/records/state.ts";
import { parseDuration } from "../system/duration.ts";

/** Starts a run whose input has been read and found sound. */
export type Launch = (observer: Observer) => Promise<RunState>;

export const text = z.string().trim().min(1, "must not be empty");
export const whole = z.int().positive();
export const score = z.number().min(0).max(100).default(90);

/** Milliseconds, or a time with its unit, such as `"2h"`. */
export const duration = z
  .union([z.number(), z.string().transform(parseDuration)])
  .pipe(z.number("must be milliseconds, or a time such as 2h").positive());

/** Options are named as the flags are, and mean the same. */
export const limitOptions = z.strictObject({
  /** Where the command would have been typed. Paths are from there. */
  cwd: text.optional(),
  maxRounds: whole.optional(),
  maxCost: z.number().positive().optional(),
  maxTokens: whole.optional(),
  maxTime: duration.optional(),
  timeout: duration.optional(),
  concurrency: whole.optional(),
});

export const loopOptions = limitOptions.extend({
  /** A name, or what would stand under a name in `agents:`. */
  agent: z.union([text, configSchema.shape.agents.unwrap().valueType]).optional(),
  model: text.optional(),
});

export const ruleOptions = z.strictObject({
  check: z.array(text).optional(),
  protect: z.array(text).optional(),
  unprotect: z.array(text).optional(),
  allowFailing: z.array(text).optional(),
});

export type LimitOptions = z.output<typeof limitOptions>;
export type LoopOptions = z.output<typeof loopOptions>;
export type RuleOptions = z.output<typeof ruleOptions>;

/** Only those that were given, so that they can be laid over others. */
export function limitsGiven({
  maxRounds,
  maxCost,
  maxTokens,
  maxTime,
  timeout,
  concurrency,
}: LimitOptions): LimitOptions {
  const given = Object.entries({ maxRounds, maxCost, maxTokens, maxTime, timeout, concurrency });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

/** A path of the options, as this process must name it. On the command line it stays as it was typed. */
export function fromCwd<Path extends string | undefined>({ cwd }: LimitOptions, path: Path): string | Path {
  return path === undefined || cwd === undefined ? path : relative("", resolve(cwd, path)) || ".";
}
