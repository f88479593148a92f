import { z } from "zod";
import type { Outcome, Role, Run, Task } from "../../api.ts";
import prompt from "./eval-writer.md";
import { type Drafts, saveDrafts } from "./evals/drafts.ts";
import { type SkillInput, sameCommandWith } from "./input.ts";
import type { ExaminedSkill } from "./source/examine.ts";
import type { Skill } from "./source/skill.ts";

export const evalWriterRole: Role<{ text: string; ofTriggers: boolean }> = {
  name: "eval-writer",
  access: "read",
  prompt,
};

const request = z.string().trim().min(1);
const path = z
  .string()
  .refine((text) => text.split("/").every((name) => /^(?!\.+$)[\w. -]+$/.test(name)), "Give a plain relative path.");

const evals = z.object({
  evals: z
    .array(
      z.object({
        domain: z.string().default(""),
        prompt: request,
        files: z.array(z.object({ path, content: z.string() })).default([]),
        check: z.string().default(""),
        expectations: z.array(z.string()).default([]),
        expected_output: z.string().default(""),
      }),
    )
    .min(1),
});

const triggers = z.object({ triggers: z.array(z.object({ query: request, should_trigger: z.boolean() })).min(1) });

const saveDraftsTask: Task<{ skill: Skill; evalsFile: string; drafts: Drafts }, null> = {
  name: "save-drafts",
  async run({ skill, evalsFile, drafts }) {
    saveDrafts(skill, evalsFile, drafts);
    return null;
  },
};

export async function draftEvals(
  run: Run,
  { skill, ofTriggers }: SkillInput,
  { version, evalsFile }: ExaminedSkill,
): Promise<void> {
  run.tell("draft", "heading", `Drafting ${evalsFile}`);
  const facts = { text: version.text, ofTriggers };
  const drafts = await run.ask<typeof facts, Drafts>(
    "draft",
    evalWriterRole,
    facts,
    null,
    ofTriggers ? triggers : evals,
  );
  await run.step("draft/save", saveDraftsTask, { skill, evalsFile, drafts });
}

export function awaitingReview(input: SkillInput, { evalsFile, warnings }: ExaminedSkill): Outcome {
  const why = input.ofTriggers
    ? "they say when the skill should be used"
    : "their checks are commands that pawl will run";
  const flags = [
    input.onlyMeasures ? ["--measure"] : [],
    input.maxTrials ? ["--max-trials", `${input.maxTrials}`] : [],
  ];
  return {
    status: "blocked",
    reason: `The skill had no ${input.ofTriggers ? "trigger " : ""}evals, so some were drafted. Read ${evalsFile} first: ${why}.`,
    hint: warnings.join("\n") || undefined,
    isFinal: true,
    next: [{ command: sameCommandWith(input, ...flags.flat()), purpose: "go on with them" }],
  };
}
