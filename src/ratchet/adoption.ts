import type { CheckResult } from "../checks/check.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import { type Measure, protectionsOf } from "../checks/guard/measure.ts";
import { flawOfNewTests } from "../checks/new-tests.ts";
import type { Run } from "../engine/run.ts";
import type { Work } from "../workspace/worktree.ts";
import type { Checker } from "./checker.ts";
import { Examination } from "./examination.ts";
import { guardWork } from "./intake.ts";
import { measureAgain } from "./measuring.ts";
import type { Baseline } from "./position.ts";

type Adoption =
  { kind: "sound"; tests: Guarded; results: CheckResult[]; measure: Measure } | { kind: "flawed"; problem: string };

/** Decides whether tests that were written before the work fail as they must, and gives the measure that holds them. */
export async function examineNewTests(
  run: Run,
  checker: Checker,
  baseline: Baseline,
  key: string,
  work: Work,
): Promise<Adoption> {
  const { rules } = checker;
  const guarded = await guardWork(run, key, work, baseline, rules.format);
  const tests = await new Examination(run, checker, baseline, key, guarded, { kind: "none" }).undoEdits();
  for (const { path, offence } of tests.undone) {
    run.tell(`${key}/${path}`, "warning", `Tampering undone: ${path} ${offence}.`);
  }
  const measure = await measureAgain(run, key, tests.commit, rules, baseline.measure);
  const protectionOf = protectionsOf(measure);
  const hasTests =
    tests.tree !== baseline.checkpoint.tree && work.changed.some((path) => protectionOf(path).kind !== "none");
  if (!hasTests) return { kind: "flawed", problem: "No test was written." };

  const { results, unprepared } = await checker.once(`${key}/checks`, tests.commit, measure);
  const problem = unprepared ?? flawOfNewTests(baseline.results, results, rules.allowFailing);
  if (problem) return { kind: "flawed", problem };
  const written = tests.changes.filter(({ isOfTests }) => isOfTests).map(({ path }) => path);
  return {
    kind: "sound",
    tests,
    results,
    measure: { ...measure, writtenFirst: [...measure.writtenFirst, ...written] },
  };
}
