import { z } from "zod";
import type { IssueResult, Result } from "../../api.ts";
import { appFields } from "../../app/summary.ts";
import { findingsFields } from "../../judging/findings.ts";

export const goalFields = z.object({
  /** False when there was no check and no holdout. */
  tested: z.boolean(),
  /** These two are there with `--start`. */
  app: appFields.shape.app.unwrap().optional(),
  findings: findingsFields.shape.findings.optional(),
});

export type GoalFields = z.output<typeof goalFields>;
/** `issues` is there with `--issue`, `--label` or an issue's URL. */
export type GoalResult = Result & GoalFields & { issues?: IssueResult[] };
