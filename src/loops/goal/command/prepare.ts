import { appSettingOf } from "../../../command/app.ts";
import { type CommandRequest, fromCwd, type PlanFor, type QueuePlan } from "../../../command/request.ts";
import { rulesOf } from "../../../command/rules.ts";
import { DEFAULT_LIMITS } from "../../../engine/budget.ts";
import { PawlError } from "../../../system/errors.ts";
import { pathInProject } from "../../../workspace/project.ts";
import type { GoalOptions } from "../command.ts";
import { goalLoop } from "../loop.ts";
import { lineupOf } from "../race/lineup.ts";

const MAX_OBJECTIVE_BYTES = 256 * 1024;

export async function prepare({
  words,
  options,
  openProject,
}: CommandRequest<GoalOptions>): Promise<PlanFor<typeof goalLoop> | QueuePlan> {
  const { holdout, testsFirst = false, judge } = options;
  const file = fromCwd(options, options.file);
  const { project, config } = await openProject(options);
  const objective = [...words, file && project.files.text(file, MAX_OBJECTIVE_BYTES)].join("\n\n").trim();
  const mayNameIssues = Boolean(options.issue?.length) || options.label !== undefined;
  if (objective === "" && !mayNameIssues) {
    const hint = 'Say what is to be done: pawl goal "make the parser accept ISO dates" --check "npm test"';
    throw new PawlError("usage", file ? `${file} is empty.` : "There is no objective.", hint);
  }
  const needsTests = testsFirst || !judge;
  const rules = rulesOf(project, config, options, [file], { needsTests });
  if (needsTests && rules.checks.every(({ mayStayRed }) => mayStayRed)) {
    const flag = testsFirst ? "--tests-first" : "--no-judge";
    throw new PawlError("usage", `${flag} needs a check.`, 'Add one, such as --check "npm test".');
  }
  if (holdout?.trim() === "") throw new PawlError("usage", "--holdout must not be empty.");

  if (!judge) rules.referee = false;
  if (holdout) rules.holdout = { command: holdout, folder: pathInProject(project, project.cwd) };
  if (options.start === undefined && (options.ready ?? options.startTimeout) !== undefined) {
    throw new PawlError("usage", "--ready and --start-timeout need --start.");
  }
  const startup = options.start === undefined ? null : appSettingOf(project, config, options);
  const builders = options.builders === undefined ? undefined : lineupOf(options.builders);
  const limits = { concurrency: Math.max(DEFAULT_LIMITS.concurrency, builders?.length ?? 0) };
  const input = { rules, testsFirst, judge, startup, builders };
  const plan: PlanFor<typeof goalLoop> = { kind: "run", loop: goalLoop, project, config, objective, input, limits };
  // Every name of an issue has a digit.
  if (!mayNameIssues && !options.pr && !/\d/.test(objective)) return plan;
  return (await import("./github.ts")).withGitHub(plan, options);
}
