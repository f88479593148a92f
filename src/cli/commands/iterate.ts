import { detectTestCommands } from "../../checks/detect.ts";
import { readRubric } from "../../evidence/rubric.ts";
import type { Building } from "../../loops/iterate/input.ts";
import { choose } from "../../requirements/order.ts";
import { MAX_PLANNED } from "../../requirements/plan.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { showUnderstanding } from "../iterate/dry-run.ts";
import { amountOf, type IterateFlags, launch, namesOf } from "../iterate/request.ts";
import { openTaskFile } from "../iterate/task-file.ts";
import { answerProposal, openWorkflow, startProof } from "../iterate/workflow.ts";
import { rulesOf } from "../rules.ts";
import { checksOf, findSetting } from "../setting.ts";

const SETUP_ROUNDS = 2;
/** What a folder may hold before it holds any code. */
const PAPERWORK = /^\.|^licen[cs]e|\.(md|txt|ya?ml)$|^(prd|tasks)\.json$|^(docs|specs|tasks)$/i;

export async function run(typed: string[], flags: IterateFlags): Promise<number> {
  const setting = await findSetting(flags);
  const { project, config } = setting;
  if (flags.approve !== undefined || flags.reject !== undefined) return answerProposal(project, typed, flags);
  const names = namesOf(typed, flags);
  const bar = { rubric: readRubric(flags.rubric), target: flags.target };
  if (flags.prove !== undefined) return startProof(setting, flags.prove, names, bar, flags);

  const attempts = amountOf("--attempts", flags.attempts ?? "3", 1);
  const { files, workflow } = openWorkflow(project);
  const { prd, reading, planPath, paths } = openTaskFile(project, flags);
  if (planPath && names !== "all") {
    throw new PawlError("usage", `${prd.path} is prose, so it has no ids yet.`, "`pawl iterate --dry-run` splits it.");
  }
  const objective = `${names === "all" ? "all" : names.join(", ")} of ${prd.path}`;
  if (planPath && flags.dryRun) return launch(setting, `split ${prd.path}`, { mode: "plan", prd, planPath }, 1, flags);

  const chosen = choose(prd.path, reading.requirements, names);
  const rules = rulesOf(project, config, flags, [...paths, flags.rubric]);
  if (planPath) rules.protect.push(planPath);
  if (rules.checks.length === 0)
    rules.checks = checksOf(project, { ...config, checks: detectTestCommands(project.home) }, undefined);
  if (flags.dryRun)
    return showUnderstanding({ path: prd.path, reading, chosen, checks: rules.checks, workflow }, flags);

  const input: Building = {
    mode: "build",
    ...{ prd, planPath, names, rules, bar, attempts },
    isFinished: !planPath && chosen.length === 0,
    isBare: listFolder(project.home).every((name) => PAPERWORK.test(name) || prd.path === name),
    workflow: files,
    optimizes: flags.optimize,
  };
  // One round more for each, in case its work has to be fitted to another's.
  const rounds = (planPath ? MAX_PLANNED : chosen.length) * (attempts + 1) + SETUP_ROUNDS;
  return launch(setting, objective, input, rounds, flags);
}
