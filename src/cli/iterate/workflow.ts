import type { Bar } from "../../loops/iterate/input.ts";
import { describeBudget, findReplays, MAX_REPLAYS, type Replay } from "../../loops/iterate/replays.ts";
import { finderOf } from "../../requirements/ids.ts";
import { PawlError } from "../../system/errors.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { findStep } from "../../workflow/document.ts";
import { answer } from "../../workflow/edits.ts";
import { loadWorkflowFiles, saveWorkflowFiles, workflowPath } from "../../workflow/store.ts";
import { Workflow, type WorkflowFiles } from "../../workflow/workflow.ts";
import type { Project } from "../../workspace/project.ts";
import { checksOf } from "../setting.ts";
import { amountOf, type IterateFlags, launch, type Setting } from "./request.ts";

export function openWorkflow(project: Project): { files: WorkflowFiles; workflow: Workflow } {
  const path = workflowPath(project.home);
  const files = loadWorkflowFiles(path);
  return { files, workflow: new Workflow(path, files) };
}

/** `--approve` and `--reject`. */
export function answerProposal(
  project: Project,
  typed: string[],
  { approve, reject, json, dryRun }: IterateFlags,
): number {
  if (typed.length > 0 || dryRun)
    throw new PawlError("usage", "--approve and --reject go alone.", "Build with a second command.");
  const { files, workflow } = openWorkflow(project);
  if (approve !== undefined) answer(workflow, approve, true);
  if (reject !== undefined) answer(workflow, reject, false);
  if (!saveWorkflowFiles(workflowPath(project.home), files.document, workflow.files)) {
    throw new PawlError("surroundings", "The workflow was changed by something else just now.", "Try again.");
  }
  const news = workflow.takeNews();
  console.log(
    json
      ? JSON.stringify({ status: "done", reason: news.join(" ") })
      : news.map((line) => oneLine(line, 600)).join("\n"),
  );
  return 0;
}

/** `--prove`. */
export async function startProof(
  setting: Setting,
  wanted: string,
  names: string[] | "all",
  bar: Bar,
  flags: IterateFlags,
): Promise<number> {
  const { project, config } = setting;
  const { files, workflow } = openWorkflow(project);
  const step = findStep(workflow.steps, wanted) ?? stepThatSays(workflow, wanted);
  const maxTrials = amountOf("--max-trials", flags.maxTrials ?? "40", 2);
  const seed = amountOf("--seed", flags.seed ?? "1", 0);
  const replays = chosenReplays(project, names).map((replay) =>
    flags.check ? { ...replay, rules: { ...replay.rules, checks: checksOf(project, config, flags.check) } } : replay,
  );
  if (flags.dryRun) {
    const reason = describeBudget(maxTrials, replays.length);
    console.log(flags.json ? JSON.stringify({ status: "done", reason }) : reason);
    return 0;
  }
  const input = { mode: "prove", step: step.name, replays, maxTrials, seed, bar, workflow: files } as const;
  return launch(setting, `prove the step "${step.name}"`, input, maxTrials, flags);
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
