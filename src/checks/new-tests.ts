import { type CheckResult, lacksProgram } from "./check.ts";
import { describeRegression, regressions } from "./regressions.ts";
import { standingOf } from "./standing.ts";

/** Tests of work that is not built yet must run, fail, and break no others. Says which they do not, if any. */
export function flawOfNewTests(
  before: CheckResult[],
  after: CheckResult[],
  allowFailing: string[],
): string | undefined {
  const impossible = after.find(lacksProgram);
  if (impossible) return `The check \`${impossible.command}\` runs a program that does not exist.`;
  // Tests that have only gone are no flaw: one that does not compile yet takes its neighbours with it.
  const broken = regressions(before, after, allowFailing).find(({ kind }) => kind === "fails");
  if (broken) return `An existing test was broken: ${describeRegression(broken)}.`;

  // Where a check names no tests, an old failure cannot be told from a new one.
  const withReports = before.filter(({ report }) => report);
  const old = new Set(standingOf(withReports, allowFailing).failures);
  if (standingOf(after, allowFailing).failures.some((failure) => !old.has(failure))) return undefined;
  return "No new test fails. The checks must run the new tests, and these must fail until the objective is met.";
}
