import { type CheckResult, lacksProgram } from "../checks/check.ts";
import { standingOf } from "../checks/standing.ts";
import { Halt } from "../engine/halt.ts";
import type { Run } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Checker } from "./checker.ts";
import { stillOwed } from "./losses.ts";
import { measureAt } from "./measuring.ts";
import { complaintsOf, failsToLoad } from "./needs/loading.ts";
import { provideFor } from "./needs/needs.ts";
import { type Baseline, baselineAt, failuresIn } from "./position.ts";
import { guardTask, uncopiedFilesTask } from "./tasks.ts";

/**
 * Checks the person's files as they are, or after a restart the run's checkpoint. A check whose program is missing is
 * their mistake, unless `testsToCome`.
 */
export async function takeBaseline(run: Run, checker: Checker, { testsToCome = false }): Promise<Baseline> {
  const base = run.restart?.checkpoint ?? run.origin.base;
  const { rules } = checker;
  const { allowFailing } = rules;
  const found = rules.checks.flatMap(({ command, isFound }) => (isFound ? command : []));
  if (found.length > 0) {
    run.tell(
      "baseline/found",
      "info",
      `Checks found in the project: ${found.join(", ")}. --check names others, and --no-check none.`,
    );
  }
  const measure = await measureAt(run, "baseline/reach", base.commit, rules);
  async function check(key: string): Promise<CheckResult[]> {
    const { results, unprepared } = await checker.once(key, base.commit, measure);
    if (!unprepared) return results;
    throw new PawlError("usage", `A worktree could not be prepared.\n${unprepared}`, "Correct `setup` in pawl.yaml.");
  }
  const first = await check("baseline/checks");
  const provision = await provideFor(run, rules, measure, first);
  const results = provision.kind === "taken-along" ? await check("baseline/provided") : first;
  const needed =
    testsToCome || provision.kind === "stop" ? [] : results.filter((_, index) => !rules.checks[index]?.mayStayRed);
  const impossible = needed.find(lacksProgram);
  if (impossible) {
    throw new PawlError(
      "usage",
      `The check \`${impossible.command}\` runs a program that does not exist: ${oneLine(impossible.excerpt)}`,
      "Correct or install it. If the tests are yet to be written, use `pawl goal --tests-first`.",
    );
  }

  const standing = standingOf(results, allowFailing);
  run.report("baseline", { type: "baseline", standing });
  if (!standing.holds) tellCauses(run, results);
  if (provision.kind === "stop") throw new Halt(provision.outcome);
  if (!standing.holds) await hintAtUncopied(run);
  return baselineAt(base, measure, results, allowFailing);
}

/** Where no test is named, only the output can show what is wrong. */
function tellCauses(run: Run, results: CheckResult[]): void {
  for (const [index, result] of results.entries()) {
    const { command, report, excerpt } = result;
    const [complaint] = failsToLoad(result) ? complaintsOf(result) : [];
    if (!complaint && (report?.totals.failed || excerpt.trim() === "")) continue;
    const text = complaint
      ? `says: ${oneLine(complaint, 300)}`
      : `ends with: ${oneLine(excerpt.trim().slice(-300), 300)}`;
    run.tell(`baseline/output/${index}`, "info", `${command} ${text}`);
  }
}

async function hintAtUncopied(run: Run): Promise<void> {
  const uncopied = await run.step("baseline/uncopied", uncopiedFilesTask, null);
  if (uncopied.length > 0) {
    const text = `Ignored files stay behind. If the checks need ${listSome(uncopied)}, list that under \`copy:\` in pawl.yaml.`;
    run.tell("baseline/uncopied", "warning", text);
  }
}

/** What a baseline at a restart's checkpoint lacks of the way there from the person's files. */
export async function retrace(run: Run, checker: Checker, baseline: Baseline): Promise<{ unprotected: string[] }> {
  const { base } = run.origin;
  const { checkpoint, results, allowFailing } = baseline;
  const unprotect = [...checker.rules.unprotect, ...run.heard.flatMap((steering) => steering.unprotect)];
  const isHolding = standingOf(results, allowFailing).holds;
  if (checkpoint.tree === base.tree || (unprotect.length === 0 && isHolding)) return { unprotected: [] };
  const measure = await measureAt(run, "start/reach", base.commit, { ...checker.rules, unprotect });
  if (!isHolding) {
    const first = await checker.once("start/checks", base.commit, measure);
    baseline.failedAtStart = failuresIn(first.results);
    // While a check fails, a test of the person's that failed may not be running, and it has to before that check can hold.
    if (!first.unprepared && unprotect.length === 0) baseline.baselines.push(stillOwed(first.results, []));
  }
  return unprotect.length > 0
    ? run.step("start/guard", guardTask, { measure, checkpoint: base, attempt: checkpoint })
    : { unprotected: [] };
}
