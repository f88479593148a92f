import type { Check } from "../../checks/check.ts";
import { detectTestCommands } from "../../checks/detect.ts";
import { readRubric } from "../../judging/rubric.ts";
import type { BuildInput } from "../../loops/iterate/input.ts";
import { type Chosen, choose } from "../../loops/iterate/requirements/order.ts";
import { MAX_PLANNED } from "../../loops/iterate/requirements/plan.ts";
import type { ParsedTaskFile } from "../../loops/iterate/requirements/requirement.ts";
import type { Workflow } from "../../loops/iterate/workflow/workflow.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { fromCwd, type Launch } from "../options.ts";
import { checksOf, openProject } from "../project.ts";
import { rulesOf } from "../rules.ts";
import { warnOfUnappliedWork } from "./earlier.ts";
import type { IterateOptions, IteratePlan } from "./options.ts";
import { openWorkflow, planProof } from "./proof.ts";
import { openTaskFile } from "./task-file.ts";

/** What a run would go by. */
export interface Understanding {
  path: string;
  reading: ParsedTaskFile;
  chosen: Chosen[];
  checks: Check[];
  workflow: Workflow;
}

type PlanOptions = IterateOptions & { dryRun?: boolean };

const SETUP_ROUNDS = 2;
/** What a folder may hold before it holds any code. */
const PAPERWORK = /^\.|^licen[cs]e|\.(md|txt|ya?ml)$|^(prd|tasks)\.json$|^(docs|specs|tasks)$/i;

/** A dry run of prose still makes a call: nothing is understood until it has been split. */
export async function planIterate(
  typed: string[],
  options: PlanOptions,
): Promise<IteratePlan & { understanding?: Understanding }> {
  const { attempts = 3, target, tag } = options;
  const { project, config } = await openProject(options);
  const names = namesOf(typed, options);
  const rubric = fromCwd(options, options.rubric);
  const bar = { rubric: readRubric(rubric), target };
  if (options.prove !== undefined) return planProof({ project, config }, options.prove, names, bar, options);

  const { files, workflow } = openWorkflow(project);
  const { prd, reading, planPath, paths } = openTaskFile(project, { prd: fromCwd(options, options.prd), tag });
  if (planPath && names !== "all") {
    throw new PawlError("usage", `${prd.path} is prose, so it has no ids yet.`, "`pawl iterate --dry-run` splits it.");
  }
  if (planPath && options.dryRun) {
    const input = { mode: "plan", prd, planPath, named: options.prd } as const;
    return { project, config, objective: `split ${prd.path}`, input, maxRounds: 1 };
  }

  const chosen = choose(prd.path, reading.requirements, names);
  const rules = rulesOf(project, config, options, [...paths, rubric]);
  if (planPath) rules.protect.push(planPath);
  if (rules.checks.length === 0) {
    rules.checks = checksOf(project, { ...config, checks: detectTestCommands(project.home) }, undefined);
  }
  const warning = warnOfUnappliedWork(project, prd.path, chosen);
  if (warning) reading.notes.push(warning);
  const input: BuildInput = {
    mode: "build",
    prd,
    planPath,
    names,
    rules,
    bar,
    attempts,
    isFinished: !planPath && chosen.length === 0,
    isBare: listFolder(project.home).every((name) => PAPERWORK.test(name) || prd.path === name),
    workflow: files,
    optimizes: options.optimize,
    warning,
  };
  // One round more for each, in case its work has to be fitted to another's.
  const maxRounds = (planPath ? MAX_PLANNED : chosen.length) * (attempts + 1) + SETUP_ROUNDS;
  const objective = `build ${names === "all" ? "all" : names.join(", ")} of ${prd.path}`;
  const understanding = { path: prd.path, reading, chosen, checks: rules.checks, workflow };
  return { project, config, objective, input, maxRounds, understanding };
}

/** The engine is loaded only here, since a dry run needs none. */
export async function launchOf({ project, config, objective, input, maxRounds }: IteratePlan): Promise<Launch> {
  const { startRun } = await import("../../engine/start.ts");
  const { iterateLoop } = await import("../../loops/iterate/loop.ts");
  const loop = { ...iterateLoop, limits: { ...iterateLoop.limits, maxRounds } };
  return (observer) => startRun(loop, { project, config, objective, input }, observer);
}

/** The ids that were typed. To build everything is dear, so that has to be said. */
function namesOf(typed: string[], { dryRun, prove }: PlanOptions): string[] | "all" {
  const names = typed.flatMap((word) => word.split(",")).filter(Boolean);
  const hint = "`pawl iterate all` builds all that is open, `pawl iterate 3 5` only those, and --dry-run lists them.";
  if (names.length === 0 && !dryRun && prove === undefined) throw new PawlError("usage", "Say what to build.", hint);
  const isAll = names.some((name) => name.toLowerCase() === "all");
  if (isAll && names.length > 1) throw new PawlError("usage", "Give either `all` or ids.", hint);
  return isAll || names.length === 0 ? "all" : names;
}
