import { z } from "zod";
import type { Result } from "../../api.ts";
import { findingsFields } from "../../judging/findings.ts";

export const reviewFields = findingsFields.extend({
  /** The chair's, after a council. */
  summary: z.string().optional(),
});

export type ReviewFields = z.output<typeof reviewFields>;
export type ReviewResult = Result & ReviewFields;
