import { type CheckResult, lacksProgram } from "../checks/check.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { standingOf } from "../checks/standing.ts";
import type { Run } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Checker } from "./checker.ts";
import type { Baseline } from "./examination.ts";
import type { Rules } from "./rules.ts";
import { reachTask, uncopiedFilesTask } from "./tasks.ts";

/** Checks the person's files as they are. A check whose program is missing is their mistake, unless `testsToCome`. */
export async function takeBaseline(run: Run, checker: Checker, { testsToCome = false }): Promise<Baseline> {
  const { base } = run.origin;
  const { rules } = checker;
  const { allowFailing } = rules;
  const measure = await measureAt(run, "baseline/reach", base.commit, rules);
  const { results, unprepared } = await checker.once("baseline/checks", base.commit, measure);
  if (unprepared) {
    throw new PawlError("usage", `A worktree could not be prepared.\n${unprepared}`, "Correct `setup` in pawl.yaml.");
  }
  const impossible = testsToCome ? undefined : results.find(lacksProgram);
  if (impossible) {
    throw new PawlError(
      "usage",
      `The check \`${impossible.command}\` runs a program that does not exist: ${oneLine(impossible.excerpt)}`,
      "Correct or install it. If the tests are yet to be written, use `pawl goal --tests-first`.",
    );
  }

  const standing = standingOf(results, allowFailing);
  run.report("baseline", { type: "baseline", standing });
  if (!standing.holds) await hintAtSurroundings(run, results);
  return { measure, allowFailing, checkpoint: base, results, baselines: [results] };
}

/** Checks may fail for want of something, and not for the work that is to be done. */
async function hintAtSurroundings(run: Run, results: CheckResult[]): Promise<void> {
  // Where no test is named, only the output can show that the fault is in the surroundings.
  for (const [index, { command, report, excerpt }] of results.entries()) {
    if (report?.totals.failed || excerpt.trim() === "") continue;
    const text = `${command} ends with: ${oneLine(excerpt.trim().slice(-300), 300)}`;
    run.tell(`baseline/output/${index}`, "info", text);
  }
  const uncopied = await run.step("baseline/uncopied", uncopiedFilesTask, null);
  if (uncopied.length > 0) {
    const text = `Ignored files stay behind. If the checks need ${listSome(uncopied)}, list that under \`copy:\` in pawl.yaml.`;
    run.tell("baseline/uncopied", "warning", text);
  }
}

export async function measureAt(run: Run, key: string, commit: string, rules: Rules): Promise<Measure> {
  const { holdout, protect, unprotect } = rules;
  const checks = holdout ? [...rules.checks, holdout] : rules.checks;
  const reach = await run.step(key, reachTask, { commit, checks });
  return { commit, reach, folders: checks.map(({ folder }) => folder), protect, unprotect };
}
