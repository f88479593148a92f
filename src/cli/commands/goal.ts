import { startRun } from "../../engine/start.ts";
import { goalLoop } from "../../loops/goal/goal.ts";
import { PawlError } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { pathInProject } from "../../workspace/project.ts";
import { attend } from "../attend.ts";
import type { LoopFlags } from "../flags.ts";
import { type RuleFlags, rulesOf } from "../rules.ts";
import { findSetting } from "../setting.ts";

interface GoalFlags extends LoopFlags, RuleFlags {
  file?: string;
  holdout?: string;
  testsFirst?: boolean;
  judge: boolean;
}

const MAX_OBJECTIVE_BYTES = 256 * 1024;

export async function run(typed: string | undefined, flags: GoalFlags): Promise<number> {
  const { file, holdout, testsFirst = false, judge } = flags;
  const objective = [typed, file && readText(file, MAX_OBJECTIVE_BYTES)].join("\n\n").trim();
  if (objective === "") {
    const hint = 'Say what is to be done: pawl goal "make the parser accept ISO dates" --check "npm test"';
    throw new PawlError("usage", file ? `${file} is empty.` : "There is no objective.", hint);
  }
  const { project, config } = await findSetting(flags);
  const rules = rulesOf(project, config, flags, [file]);
  if (rules.checks.length === 0 && (testsFirst || !judge)) {
    const flag = testsFirst ? "--tests-first" : "--no-judge";
    throw new PawlError("usage", `${flag} needs a check.`, 'Add one, such as --check "npm test".');
  }
  if (holdout?.trim() === "") throw new PawlError("usage", "--holdout must not be empty.");

  if (holdout) rules.holdout = { command: holdout, folder: pathInProject(project, project.cwd) };
  const input = { rules, testsFirst, judge };
  return attend((observer) => startRun(goalLoop, { project, config, objective, input }, observer), flags);
}
