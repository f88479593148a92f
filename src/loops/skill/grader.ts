import { z } from "zod";
import type { Role, Run } from "../../api.ts";
import { mean } from "../../evidence/interval.ts";
import type { Eval } from "../../skills/evals.ts";
import { oneLine } from "../../system/text.ts";
import prompt from "./grader.md";
import type { Performance } from "./trial.ts";

export interface Grade {
  /** The share of the marks that passed; `null` for a broken trial. */
  score: number | null;
  marks: Mark[];
}

interface Mark {
  text: string;
  passed: boolean;
  evidence: string;
}

type Facts = Record<"request" | "reference" | "expectations" | "reply" | "actions", string> & { outputs: string[] };

export const graderRole: Role<Facts> = { name: "grader", access: "read", small: true, prompt };

/** Code decides where it can. Otherwise a grader does, who is told nothing of the arm. */
export async function grade(run: Run, key: string, task: Eval, performance: Performance): Promise<Grade> {
  if (performance.fault) return { score: null, marks: [] };
  const mark = markByCode(task, performance);
  const marks = mark ? [mark] : await askGrader(run, key, task, performance);
  return { score: mean(marks.map(({ passed }) => Number(passed))), marks };
}

function markByCode(task: Eval, { check, usedSkill }: Performance): Mark | undefined {
  if (task.shouldTrigger !== null) {
    const text = `The agent ${task.shouldTrigger ? "uses" : "does not use"} the skill`;
    return { text, passed: task.shouldTrigger === Boolean(usedSkill), evidence: usedSkill ? "It did." : "It did not." };
  }
  if (!check || check.kind === "broken") return undefined;
  return { text: `This command succeeds: ${task.check}`, passed: check.kind === "passed", evidence: check.output };
}

async function askGrader(run: Run, key: string, task: Eval, performance: Performance): Promise<Mark[]> {
  const hasList = task.expectations.length > 0;
  const texts = hasList
    ? task.expectations
    : [task.expectedOutput || "The work does all that the task asks, correctly."];
  const ids = texts.map((_, index) => `e${index + 1}`);
  const ruling = z.object({ id: z.enum(ids), evidence: z.string().default(""), passed: z.boolean() });
  const schema = z.object({
    expectations: z
      .array(ruling)
      .refine((all) => ids.every((id) => all.filter((one) => one.id === id).length === 1), "Rule once on each id."),
  });
  const facts = {
    request: task.prompt,
    reference: hasList ? task.expectedOutput : "",
    expectations: texts.map((text, index) => `${ids[index]}: ${text}`).join("\n"),
    reply: performance.reply,
    actions: performance.actions.join("\n"),
    outputs: performance.outputs.map(({ path, text }) => `==> ${path} <==\n${text}`),
  };
  const { expectations } = await run.ask(key, graderRole, facts, { copyOf: performance.outputsFolder }, schema);
  return texts.map((text, index) => {
    const ruled = expectations.find(({ id }) => id === ids[index]);
    return { text, passed: ruled?.passed ?? false, evidence: oneLine(ruled?.evidence ?? "", 400) };
  });
}
