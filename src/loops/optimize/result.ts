import { z } from "zod";
import type { Result } from "../../api.ts";
import { estimateSchema } from "../../judging/interval.ts";

export const experimentSchema = z.object({
  round: z.number(),
  /** `rolled-back` is by the checks, and `refused` by the judge or the holdout. */
  verdict: z.enum(["kept", "worse", "no-gain", "too-small", "no-value", "refused", "rolled-back", "unchanged"]),
  /** None where it was not measured, or gave no number. */
  value: z.number().nullable(),
  /** In the builder's words. */
  idea: z.string(),
  reason: z.string(),
  commit: z.string(),
});

export const optimizeFields = z.object({
  metric: z.object({
    name: z.string(),
    unit: z.string(),
    direction: z.enum(["minimize", "maximize"]),
    noisy: z.boolean(),
    /** None until the start has been measured. */
    before: z.number().nullable(),
    after: z.number().nullable(),
    target: z.number().nullable(),
    /** From fresh pairs of the start and the result, in `unit`. Above 0 is better. None until those have been run. */
    gain: estimateSchema.nullable(),
    /** The same, where `before` is not 0. */
    gainPercent: estimateSchema.nullable(),
  }),
  experiments: z.array(experimentSchema),
});

/** The reason of a round in which the builder tried nothing. */
export const NO_CHANGE = "nothing was changed";

/** An idea that was undone whole was one all the same. */
export function isIdea({ reason }: Experiment): boolean {
  return reason !== NO_CHANGE;
}

export type Experiment = z.output<typeof experimentSchema>;
export type OptimizeFields = z.output<typeof optimizeFields>;
export type OptimizeResult = Result & OptimizeFields;
export type Direction = OptimizeFields["metric"]["direction"];
