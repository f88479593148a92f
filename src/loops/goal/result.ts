import { z } from "zod";
import type { Result } from "../../api.ts";

export const goalFields = z.object({
  /** False when there was no check and no holdout. */
  tested: z.boolean(),
});

export type GoalFields = z.output<typeof goalFields>;
export type GoalResult = Result & GoalFields;
