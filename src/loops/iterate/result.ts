import { z } from "zod";
import type { Result } from "../../api.ts";
import { appFields } from "../../app/summary.ts";
import { caseSchema, locatedFindingSchema } from "../../judging/findings.ts";
import { answerSchema } from "../../judging/score.ts";

/** A requirement as the result shows it. */
const rowSchema = z.object({
  id: z.string(),
  title: z.string(),
  done: z.boolean(),
  /** The latest. */
  score: z.number().nullable(),
  state: z.enum(["open", "building", "built", "done", "set aside", "optional", "deferred", "cancelled", "manual"]),
  /** It needed no change. */
  wasAlreadyMet: z.boolean().optional(),
  /** Why it is not done. */
  reason: z.string().nullable(),
  rounds: z.number(),
  criteria: z.array(z.string()),
  /** What the task file leaves for a person to do or check. */
  manual: z.array(z.string()).optional(),
  dependsOn: z.array(z.string()),
  parent: z.string().nullable(),
});

export const stepKind = z.enum(["instruction", "command"]);
export const proofVerdict = z.enum(["needed", "harmful", "not shown to help"]);

const workflow = z.object({
  steps: z.array(
    z.object({
      name: z.string(),
      kind: stepKind,
      text: z.string(),
      standing: z.enum(["on trial", "observed useful", "unused", "no evidence", ...proofVerdict.options]),
      evidence: z.string(),
      isLeftOut: z.boolean(),
    }),
  ),
  /** The commands that wait for the person's approval. */
  waiting: z.array(z.object({ name: z.string(), command: z.string(), problem: z.string() })),
});

export const iterateFields = z.object({
  /** In the file's order. */
  requirements: z.array(rowSchema),
  /** The task file. These five are there once it has been read, and a proof has only `workflow`. */
  prd: z.string().optional(),
  tested: z.boolean().optional(),
  findings: z.array(caseSchema).optional(),
  app: appFields.shape.app.unwrap().optional(),
  workflow: workflow.optional(),
  proof: z
    .object({
      step: z.string(),
      verdict: proofVerdict,
      wins: z.number(),
      losses: z.number(),
      ties: z.number(),
      trials: z.number(),
      requirements: z.number(),
      /** None where the agent counts no tokens. */
      extraTokens: z.number().nullable(),
    })
    .optional(),
});

/** `iterate.json`: the result as the run goes on, with the workflow's history. */
export const iterateFile = iterateFields.extend({
  workflow: workflow.extend({ history: z.array(z.object({ occasion: z.string(), text: z.string() })) }),
});

/** `scores.json`: every round. */
export const iterateScoresFile = z.object({
  rounds: z.array(
    z.object({
      round: z.number(),
      requirement: z.string(),
      commit: z.string(),
      /** None for a round that was not scored. */
      score: z.number().nullable(),
      faults: z.array(z.string()),
      criteria: z.array(answerSchema),
      findings: z.array(locatedFindingSchema),
    }),
  ),
});

export type IterateFields = z.output<typeof iterateFields>;
export type IterateResult = Result & IterateFields;
export type IterateFile = z.output<typeof iterateFile>;
export type ScoredRound = z.output<typeof iterateScoresFile>["rounds"][number];
export type Row = z.output<typeof rowSchema>;
