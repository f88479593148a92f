import { z } from "zod";

// What the page draws of the files that loops save as they go.

const rate = z.number().nullable();
const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const arm = z
  .object({ trials: z.number(), passRate: estimate, tokens: estimate.nullable(), seconds: estimate.nullable() })
  .nullable();

export const skillFile = z.object({
  adopted: z.boolean(),
  trials: z.number(),
  arms: z.object({ withoutSkill: arm, before: arm, withSkill: arm }),
  evals: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      isHeldOut: z.boolean(),
      withoutSkill: rate,
      before: rate,
      withSkill: rate,
    }),
  ),
  edits: z.array(z.object({ round: z.number(), tried: z.string(), verdict: z.string(), evidence: z.string() })),
  candidates: z.array(z.object({ id: z.string(), summary: z.string() })),
  gates: z.array(
    z.object({
      id: z.string(),
      pairs: z.array(z.object({ task: z.string(), incumbent: rate, candidate: rate, forGain: z.number() })),
      evidence: z.object({
        verdict: z.string().nullable(),
        wins: z.number(),
        losses: z.number(),
        ties: z.number(),
        broken: z.number(),
        tasks: z.number(),
        forGain: z.number(),
        threshold: z.number(),
      }),
    }),
  ),
});

export const iterateFile = z.object({
  requirements: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        state: z.string(),
        score: rate,
        rounds: z.number(),
        reason: z.string().nullable(),
        criteria: z.array(z.string()),
      }),
    )
    .default([]),
  workflow: z.object({
    steps: z.array(
      z.object({ name: z.string(), kind: z.string(), text: z.string(), standing: z.string(), evidence: z.string() }),
    ),
    waiting: z.array(z.object({ name: z.string(), command: z.string(), problem: z.string() })),
    history: z.array(z.object({ occasion: z.string(), text: z.string() })),
  }),
});

const answer = z.object({ id: z.string(), met: z.enum(["yes", "partly", "no"]), evidence: z.string() });

/** Of `scores.json`: the rubric, with the answers that the best version got. */
export const rubricFile = z
  .object({
    rubric: z.array(z.object({ id: z.string(), text: z.string(), weight: z.number() })),
    rounds: z.array(z.object({ score: z.number(), placing: z.string(), criteria: z.array(answer) })),
  })
  .transform(({ rubric, rounds }) => {
    const best = rounds.findLast(({ placing }) => placing === "best");
    const criteria = rubric.map((one) => ({ ...one, ...best?.criteria.find(({ id }) => id === one.id) }));
    return { score: best?.score ?? null, criteria };
  });

export type SkillView = z.output<typeof skillFile>;
export type IterateView = z.output<typeof iterateFile>;
export type RubricView = z.output<typeof rubricFile>;
