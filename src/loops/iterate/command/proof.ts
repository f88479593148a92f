import type { ConfiguredProject } from "../../../command/request.ts";
import { checksIn } from "../../../command/rules.ts";
import { Records } from "../../../engine/records/records.ts";
import { PawlError } from "../../../system/errors.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import type { Project } from "../../../workspace/project.ts";
import type { IterateOptions } from "../command.ts";
import type { Bar, ProofInput } from "../input.ts";
import { MAX_REPLAYS, type Replay, readReplays } from "../proof/replays.ts";
import { finderOf } from "../requirements/ids.ts";
import { findStep } from "../workflow/document.ts";
import { openWorkflow } from "../workflow/store.ts";
import type { Workflow } from "../workflow/workflow.ts";

/** `--prove`. */
export function proofInput(
  { project }: ConfiguredProject,
  wanted: string,
  names: string[] | "all",
  bar: Bar,
  { check, maxTrials = 40, seed = 1 }: IterateOptions,
): ProofInput {
  const { files, workflow } = openWorkflow(project);
  const step = findStep(workflow.steps, wanted) ?? stepThatSays(workflow, wanted);
  const replays = chosenReplays(project, names).map((replay) =>
    Array.isArray(check)
      ? { ...replay, rules: { ...replay.rules, checks: checksIn(project, project.cwd, check) } }
      : replay,
  );
  return { mode: "prove", step: step.name, replays, maxTrials, seed, bar, workflow: files };
}

function stepThatSays({ steps }: Workflow, words: string): Workflow["steps"][number] {
  const [step, ...others] = steps.filter(({ text }) => text.toLowerCase().includes(words.trim().toLowerCase()));
  if (step && others.length === 0) return step;
  const names = steps.map(({ name }, index) => `${index + 1} ${name}`).join(", ");
  throw new PawlError(
    "usage",
    `"${oneLine(words)}" does not name one step of the workflow.`,
    `Its steps are: ${names}.`,
  );
}

function chosenReplays(project: Project, names: string[] | "all"): Replay[] {
  const all = findReplays(project);
  if (all.length === 0) {
    throw new PawlError(
      "usage",
      "A proof builds finished requirements again, and pawl has finished none here.",
      "Run `pawl iterate all` first.",
    );
  }
  if (names === "all") return all.slice(0, MAX_REPLAYS);
  const find = finderOf(all.map((replay) => ({ id: replay.brief.id, replay })));
  const replays = names.map((name) => {
    const found = find(name);
    if (found) return found.replay;
    const ids = listSome(
      all.map(({ brief }) => brief.id),
      12,
    );
    throw new PawlError("usage", `"${oneLine(name)}" does not name one finished requirement.`, `They are ${ids}.`);
  });
  return [...new Set(replays)];
}

/** The requirements that the project's runs have finished, newest first, and each once. */
function findReplays(project: Project): Replay[] {
  const all = Records.all(project).flatMap(({ folder }) => readReplays(folder));
  return [...new Map(all.map((found) => [`${found.brief.id} ${found.brief.title}`, found])).values()].reverse();
}
