import { z } from "zod";
import type { Role, Run, TrialRecord } from "../../api.ts";
import { mean } from "../../judging/interval.ts";
import { oneLine } from "../../system/text.ts";
import type { Eval } from "./evals/evals.ts";
import prompt from "./grader.md";
import type { TrialResult } from "./trial.ts";

export interface Grade {
  /** The share of the marks that passed; `null` for a broken trial. */
  score: number | null;
  marks: Mark[];
}

type Mark = TrialRecord["marks"][number];

type GraderFacts = Record<"request" | "reference" | "expectations" | "reply" | "actions", string> & {
  outputs: string[];
};

export const graderRole: Role<GraderFacts> = { name: "grader", access: "read", small: true, prompt };

/** Code decides where it can. Otherwise a grader does, who is told nothing of the arm. */
export async function grade(run: Run, key: string, theEval: Eval, result: TrialResult): Promise<Grade> {
  if (result.fault) return { score: null, marks: [] };
  const mark = markByCode(theEval, result);
  const marks = mark ? [mark] : await askGrader(run, key, theEval, result);
  return { score: mean(marks.map(({ passed }) => Number(passed))), marks };
}

/** How many marks a trial of this eval gets. */
export function marksOf({ check, expectations }: Eval): number {
  return check ? 1 : expectations.length || 1;
}

function markByCode(theEval: Eval, { check, usedSkill }: TrialResult): Mark | undefined {
  if (theEval.shouldTrigger !== null) {
    const text = `The agent ${theEval.shouldTrigger ? "uses" : "does not use"} the skill`;
    return {
      text,
      passed: theEval.shouldTrigger === Boolean(usedSkill),
      evidence: usedSkill ? "It did." : "It did not.",
    };
  }
  if (!check || check.kind === "broken") return undefined;
  return { text: `This command succeeds: ${theEval.check}`, passed: check.kind === "passed", evidence: check.output };
}

async function askGrader(run: Run, key: string, theEval: Eval, result: TrialResult): Promise<Mark[]> {
  const hasList = theEval.expectations.length > 0;
  const texts = hasList
    ? theEval.expectations
    : [theEval.expectedOutput || "The work does all that the task asks, correctly."];
  const ids = texts.map((_, index) => `e${index + 1}`);
  const ruling = z.object({ id: z.enum(ids), evidence: z.string().default(""), passed: z.boolean() });
  const schema = z.object({
    expectations: z
      .array(ruling)
      .refine((all) => ids.every((id) => all.filter((one) => one.id === id).length === 1), "Rule once on each id."),
  });
  const facts = {
    request: theEval.prompt,
    reference: hasList ? theEval.expectedOutput : "",
    expectations: texts.map((text, index) => `${ids[index]}: ${text}`).join("\n"),
    reply: result.reply,
    actions: result.actions.join("\n"),
    outputs: result.outputs.map(({ path, text }) => `==> ${path} <==\n${text}`),
  };
  const { expectations } = await run.ask(key, graderRole, facts, { copyOf: result.outputsFolder }, schema);
  return texts.map((text, index) => {
    const ruled = expectations.find(({ id }) => id === ids[index]);
    return { text, passed: ruled?.passed ?? false, evidence: oneLine(ruled?.evidence ?? "", 400) };
  });
}
