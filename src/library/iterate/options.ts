import { z } from "zod";
import type { Config } from "../../config/schema.ts";
import type { Iterate } from "../../loops/iterate/input.ts";
import type { Project } from "../../workspace/project.ts";
import { loopOptions, ruleOptions, score, text, whole } from "../options.ts";

export const iterateOptions = loopOptions.extend({
  ...ruleOptions.shape,
  prd: text.optional(),
  tag: text.optional(),
  rubric: text.optional(),
  target: score,
  attempts: whole.optional(),
  optimize: z.boolean().default(true),
  prove: text.optional(),
  maxTrials: z.int().min(2).optional(),
  seed: z.int().nonnegative().optional(),
});

export type IterateOptions = z.output<typeof iterateOptions>;

/** A run that could be started. */
export interface IteratePlan {
  project: Project;
  config: Config;
  objective: string;
  input: Iterate;
  /** The default that suits the job. */
  maxRounds: number;
}
