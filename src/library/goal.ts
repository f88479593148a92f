import { z } from "zod";
import { startRun } from "../engine/start.ts";
import { goalLoop } from "../loops/goal/loop.ts";
import { PawlError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { pathInProject } from "../workspace/project.ts";
import { fromCwd, type Launch, loopOptions, ruleOptions, text } from "./options.ts";
import { openProject } from "./project.ts";
import { rulesOf } from "./rules.ts";

export const goalOptions = loopOptions.extend({
  ...ruleOptions.shape,
  file: text.optional(),
  holdout: z.string().optional(),
  testsFirst: z.boolean().optional(),
  judge: z.boolean().default(true),
});

export type GoalOptions = z.output<typeof goalOptions>;

const MAX_OBJECTIVE_BYTES = 256 * 1024;

export async function prepareGoal(typed: string | undefined, options: GoalOptions): Promise<Launch> {
  const { holdout, testsFirst = false, judge } = options;
  const file = fromCwd(options, options.file);
  const objective = [typed, file && readText(file, MAX_OBJECTIVE_BYTES)].join("\n\n").trim();
  if (objective === "") {
    const hint = 'Say what is to be done: pawl goal "make the parser accept ISO dates" --check "npm test"';
    throw new PawlError("usage", file ? `${file} is empty.` : "There is no objective.", hint);
  }
  const { project, config } = await openProject(options);
  const rules = rulesOf(project, config, options, [file]);
  if (rules.checks.length === 0 && (testsFirst || !judge)) {
    const flag = testsFirst ? "--tests-first" : "--no-judge";
    throw new PawlError("usage", `${flag} needs a check.`, 'Add one, such as --check "npm test".');
  }
  if (holdout?.trim() === "") throw new PawlError("usage", "--holdout must not be empty.");

  if (holdout) rules.holdout = { command: holdout, folder: pathInProject(project, project.cwd) };
  const input = { rules, testsFirst, judge };
  return (observer) => startRun(goalLoop, { project, config, objective, input }, observer);
}
