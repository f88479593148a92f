import { appSettingOf } from "../../../command/app.ts";
import { type CommandRequest, fromCwd, type Printout, type RunPlan } from "../../../command/request.ts";
import { rulesOf } from "../../../command/rules.ts";
import { openRubric } from "../../../judging/rubric-file.ts";
import { PawlError } from "../../../system/errors.ts";
import { isPaperwork } from "../../../workspace/paperwork.ts";
import type { IterateOptions } from "../command.ts";
import type { BuildInput, Iterate } from "../input.ts";
import { choose } from "../requirements/order.ts";
import { MAX_PLANNED } from "../requirements/plan.ts";
import { openWorkflow } from "../workflow/store.ts";
import { describeProof, describeUnderstanding } from "./dry-run.ts";
import { warnOfUnappliedWork } from "./earlier.ts";
import { proofInput } from "./proof.ts";
import { answerProposal } from "./proposal.ts";
import { openTaskFile } from "./task-file.ts";

const SETUP_ROUNDS = 2;

/** A dry run still makes a call for a file that needs a reader: nothing is understood until then. */
export async function prepare(request: CommandRequest<IterateOptions>): Promise<RunPlan<Iterate> | Printout> {
  const { words, options, openProject } = request;
  if (options.approve !== undefined || options.reject !== undefined) return answerProposal(words, options);
  const { attempts = 3, target, failOn, tag } = options;
  const { project, config } = await openProject(options);
  const planOf = async (objective: string, input: Iterate, maxRounds: number): Promise<RunPlan<Iterate>> => {
    // The loop is loaded only here, since a dry run needs none.
    const { iterateLoop } = await import("../loop.ts");
    return { kind: "run", loop: iterateLoop, project, config, objective, input, limits: { maxRounds } };
  };
  const names = namesOf(words, options);
  const rubric = fromCwd(options, options.rubric);
  const { rubric: criteria, rubricOrigin, protect } = openRubric(project, rubric);
  const bar = { rubric: criteria, target, failOn };
  if (options.prove !== undefined) {
    const input = { ...proofInput({ project, config }, options.prove, names, bar, options), rubricOrigin };
    return options.dryRun ? describeProof(input) : planOf(`prove the step "${input.step}"`, input, input.maxTrials);
  }

  const { files, workflow } = openWorkflow(project);
  const { prd, reading, planPath, origin, paths } = openTaskFile(project, { prd: fromCwd(options, options.prd), tag });
  if (planPath && names !== "all") {
    throw new PawlError(
      "usage",
      `${prd.path} needs a reader, so it has no ids yet.`,
      "`pawl iterate --dry-run` has it read.",
    );
  }
  if (planPath && options.dryRun) {
    return planOf(`read ${prd.path}`, { mode: "plan", prd, planPath, named: options.prd }, 1);
  }

  const chosen = choose(prd.path, reading.requirements, names);
  const rules = rulesOf(project, config, options, [...paths, rubric], { needsTests: true });
  rules.protect.push(...protect);
  if (planPath) rules.protect.push(planPath);
  const warning = warnOfUnappliedWork(project, prd.path, chosen);
  reading.notes.push(...[origin?.text, warning].filter((note) => note !== undefined));
  reading.notes.push(...(options.dryRun ? (rubricOrigin?.notes ?? []) : []).map(({ text }) => text));
  if (options.dryRun) return describeUnderstanding({ path: prd.path, reading, chosen, checks: rules.checks, workflow });

  const input: BuildInput = {
    mode: "build",
    prd,
    planPath,
    origin,
    names,
    rules,
    bar,
    rubricOrigin,
    attempts,
    startup: appSettingOf(project, config, options),
    isFinished: !planPath && chosen.length === 0,
    isUnchecked: options.check === false,
    isBare: project.files.list(project.home).every((name) => isPaperwork(name) || prd.path === name),
    workflow: files,
    optimizes: options.optimize,
    warning,
  };
  // One round more for each, in case its work has to be fitted to another's.
  const maxRounds = (planPath ? MAX_PLANNED : chosen.length) * (attempts + 1) + SETUP_ROUNDS;
  return planOf(`build ${names === "all" ? "all" : names.join(", ")} of ${prd.path}`, input, maxRounds);
}

/** The ids that were typed. To build everything is dear, so that has to be said. */
function namesOf(typed: string[], { dryRun, prove }: IterateOptions): string[] | "all" {
  const names = typed.flatMap((word) => word.split(",")).filter(Boolean);
  const hint = "`pawl iterate all` builds all that is open, `pawl iterate 3 5` only those, and --dry-run lists them.";
  if (names.length === 0 && !dryRun && prove === undefined) throw new PawlError("usage", "Say what to build.", hint);
  const isAll = names.some((name) => name.toLowerCase() === "all");
  if (isAll && names.length > 1) throw new PawlError("usage", "Give either `all` or ids.", hint);
  return isAll || names.length === 0 ? "all" : names;
}
