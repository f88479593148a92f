import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Outcome, Ratchet, Role, Run, Snapshot, Task } from "../../api.ts";
import { shellWord } from "../../system/shell.ts";
import { count, oneLine } from "../../system/text.ts";
import type { PlanInput } from "./input.ts";
import prompt from "./planner.md";
import { rowOf } from "./report.ts";
import { MAX_PLANNED, printPlan } from "./requirements/plan.ts";
import { readRequirements } from "./requirements/read.ts";
import type { TaskSource } from "./requirements/requirement.ts";
import type { IterateFields } from "./result.ts";

export const plannerRole: Role<{ path: string; text: string; most: number }> = {
  name: "planner",
  access: "read",
  prompt,
};

const planned = z.object({
  title: z.string().trim().min(1),
  description: z.string().default(""),
  criteria: z.array(z.string()).default([]),
  dependsOn: z.array(z.number()).optional(),
});
const reply = z.object({ summary: z.string().default(""), requirements: z.array(planned).min(1).max(MAX_PLANNED) });

/** Splits prose into a task file, and makes that the run's first commit. */
export async function planOnBranch(run: Run, ratchet: Ratchet, prose: TaskSource, path: string): Promise<TaskSource> {
  const plan = await split(run, prose, path);
  await ratchet.seal("plan", await run.step("plan/commit", commitPlanTask, { plan, parent: ratchet.checkpoint }));
  return plan;
}

/** For a dry run: the task file goes among the person's own, for them to edit, and the next run builds just that. */
export async function planOnly(run: Run, { prd, planPath, named }: PlanInput): Promise<Outcome> {
  run.fields = { requirements: [] } satisfies IterateFields;
  const plan = await split(run, prd, planPath);
  await run.step("plan/write", writePlanTask, plan);
  const { requirements } = readRequirements(plan);
  run.fields = {
    prd: planPath,
    requirements: requirements.map((requirement) => rowOf(requirement)),
  } satisfies IterateFields;
  run.highlights = requirements.map(({ id, title }) => oneLine(`${id}  ${title}`, 120));
  const next = [{ command: `pawl iterate all${named ? ` --prd ${shellWord(named)}` : ""}`, purpose: "build them" }];
  return { status: "done", reason: `The requirements are in ${planPath}, for you to edit. Nothing was built.`, next };
}

async function split(run: Run, prose: TaskSource, path: string): Promise<TaskSource> {
  const facts = { path: oneLine(prose.path), text: prose.text.replace(/^\ufeff|\r/g, ""), most: MAX_PLANNED };
  const { summary, requirements } = await run.ask("plan/split", plannerRole, facts, run.origin.base, reply);
  const text = `The planner split ${prose.path} into ${count(requirements.length, "requirement")}, in ${path}.`;
  run.tell("plan", "info", text);
  return { path, text: printPlan(prose.path, summary, requirements) };
}

const commitPlanTask: Task<{ plan: TaskSource; parent: Snapshot }, Snapshot> = {
  name: "commit-plan",
  async run({ plan, parent }, { workspace: { history } }) {
    const tree = await history.editedTree(parent.commit, [
      { path: plan.path, entry: await history.store(plan.text, "100644") },
    ]);
    return history.commit(tree, parent.commit, "List the requirements");
  },
};

const writePlanTask: Task<TaskSource, void> = {
  name: "write-plan",
  async run({ path, text }, { project }) {
    const file = join(project.root, path);
    if (!existsSync(file)) writeFileSync(file, text, { flag: "wx" });
  },
};
