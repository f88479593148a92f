import { z } from "zod";
import type { Result } from "../../api.ts";
import { GATE_VERDICTS, gateEvidenceSchema, pairSchema } from "../../judging/gate.ts";
import { estimateSchema } from "../../judging/interval.ts";

const versionId = z.string().regex(/^[\da-f]+$/);

/** A version that has faced the gate, with its figures. */
export const candidateSchema = z.object({
  /** Of its version, and of the one that it was tested against. */
  id: versionId,
  base: versionId,
  run: z.string(),
  /** With these, a later test holds out what that run did. */
  seed: z.int(),
  ofTriggers: z.boolean(),
  summary: z.string(),
  verdict: z.enum(GATE_VERDICTS),
  wins: z.int(),
  losses: z.int(),
  ties: z.int(),
  broken: z.int(),
  evals: z.int(),
});

/** One arm's sound trials, summed up. */
const figures = z.object({
  trials: z.number(),
  evals: z.number(),
  passRate: estimateSchema,
  /** None where the agent counts no tokens, or there is one trial only. */
  tokens: estimateSchema.nullable(),
  seconds: estimateSchema.nullable(),
  /** The trials in which the agent was seen to use the skill; `null` if it does not tell. */
  uses: z.number().nullable(),
});

/** The skill as the run found it, as it stands now, and no skill. An arm that was not measured is `null`. */
function byArm<Value extends z.ZodType>(value: Value) {
  return z.object({ before: value.nullable(), withSkill: value.nullable(), withoutSkill: value.nullable() });
}

export const skillFields = z.object({
  /** Its absolute path. */
  skill: z.string(),
  /** Whether the instructions changed. */
  adopted: z.boolean(),
  trials: z.number(),
  brokenTrials: z.number(),
  candidates: z.array(candidateSchema),
  passRate: byArm(z.number()),
  /** The verdict on having the skill at all. */
  worth: z.enum(GATE_VERDICTS).nullable(),
  arms: byArm(figures),
  edits: z.array(z.object({ round: z.number(), tried: z.string(), verdict: z.string(), evidence: z.string() })),
  /** The split of the evals, and the budget. None until the evals have been read. */
  plan: z
    .object({
      learning: z.array(z.string()),
      heldOut: z.array(z.string()),
      maxTrials: z.number(),
      measurements: z.number(),
      gatePairs: z.number(),
      finalists: z.number(),
      smallestGain: z.number().nullable(),
    })
    .nullable(),
});

/** `skill.json`: the result, with each eval's pass rates and each pair at the gate. */
export const skillFile = skillFields.extend({
  evals: z.array(
    byArm(z.number()).extend({
      id: z.string(),
      name: z.string(),
      isHeldOut: z.boolean(),
      /** How many of its trials broke in each arm, and why the first did. */
      broken: byArm(z.number()).extend({ reason: z.string() }).optional(),
    }),
  ),
  /** Each version that an edit made, with the one that was edited. */
  drafts: z.array(z.object({ round: z.number(), id: versionId, base: versionId })).default([]),
  /** The drafts that are at the gate, or have been. Each pair has the evidence as it stood after it. */
  gates: z.array(
    z.object({
      id: z.string(),
      /** The version that it is tested against. */
      base: versionId.optional(),
      pairs: z.array(pairSchema.extend({ forGain: z.number() })),
      evidence: gateEvidenceSchema,
    }),
  ),
});

export type SkillFields = z.output<typeof skillFields>;
export type SkillResult = Result & SkillFields;
export type SkillFile = z.output<typeof skillFile>;
export type Candidate = z.output<typeof candidateSchema>;
export type Figures = z.output<typeof figures>;

/** The fields before any trial. */
export function unmeasured(skill: string): SkillFields {
  const none = { before: null, withSkill: null, withoutSkill: null };
  const counts = { trials: 0, brokenTrials: 0 };
  return {
    skill,
    adopted: false,
    ...counts,
    candidates: [],
    passRate: none,
    worth: null,
    arms: none,
    edits: [],
    plan: null,
  };
}
