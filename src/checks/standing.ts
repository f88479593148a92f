import { count } from "../system/text.ts";
import { type CheckResult, describeEnding, passes } from "./check.ts";
import type { TestResult } from "./reports/report.ts";

/** How a set of results stands, in brief. */
export interface Standing {
  holds: boolean;
  checks: { holding: number; total: number };
  /** None where no check reports its tests. */
  tests: { passed: number; total: number } | null;
  /** How many problems the compilers and linters of the failing checks list, if any do. */
  problems?: number;
  /** The failing tests that are not allowed to fail, or the check itself where it names none. */
  failures: string[];
  /** Version 0.1.0 did not list them. */
  commands?: CheckStanding[];
}

/** How one check stands. */
export interface CheckStanding extends Pick<CheckResult, "command" | "log"> {
  state: "passes" | "fails" | "allowed to fail";
}

export function standingOf(results: readonly CheckResult[], allowFailing: readonly string[]): Standing {
  const red = results.filter((result) => !holds(result, allowFailing));
  const totals = results.flatMap(({ report }) => report?.totals ?? []);
  const passed = totals.reduce((sum, { passed }) => sum + passed, 0);
  const failed = totals.reduce((sum, { failed }) => sum + failed, 0);
  const problems = red.reduce((sum, { problems = 0 }) => sum + problems, 0);
  return {
    holds: red.length === 0,
    checks: { holding: results.length - red.length, total: results.length },
    tests: totals.length > 0 ? { passed, total: passed + failed } : null,
    ...(problems > 0 && { problems }),
    failures: red.flatMap((result) => failuresOf(result, allowFailing)),
    commands: results.map((result) => ({
      command: result.command,
      state: passes(result) ? "passes" : red.includes(result) ? "fails" : "allowed to fail",
      log: result.log,
    })),
  };
}

/** Whether more holds or passes than before. Where the checks fail on an unfinished whole, that is all they can show. */
export function hasGained(before: CheckResult[], after: CheckResult[], allowFailing: string[]): boolean {
  const [old, now] = [standingOf(before, allowFailing), standingOf(after, allowFailing)];
  return now.checks.holding > old.checks.holding || (now.tests?.passed ?? 0) > (old.tests?.passed ?? 0);
}

/** A check holds when it passes, or when it ran to its end and every test that failed is allowed to. One that names no failure may be allowed itself. */
export function holds(result: CheckResult, allowFailing: readonly string[]): boolean {
  if (passes(result)) return true;
  const failed = result.report?.totals.failed ?? 0;
  const allowed = failedTests(result).filter((test) => isAllowedToFail(test, allowFailing));
  if (failed === 0) return allowFailing.includes(result.command);
  return result.exit.kind === "exited" && allowed.length === failed;
}

function failuresOf(result: CheckResult, allowFailing: readonly string[]): string[] {
  const names = failedTests(result)
    .filter((test) => !isAllowedToFail(test, allowFailing))
    .map(({ name }) => name);
  const unnamed = (result.report?.totals.failed ?? 0) - failedTests(result).length;
  if (names.length > 0) return names;
  return [`${result.command} (${unnamed > 0 ? `${count(unnamed, "test")} failed` : describeEnding(result)})`];
}

/** A person may give the whole name or its end, with any runner's separators. A test's parameters come with it. */
export function isAllowedToFail({ name }: TestResult, allowFailing: readonly string[]): boolean {
  if (allowFailing.length === 0) return false;
  const uniform = (text: string): string => ` > ${text.replace(/::| › /g, " > ")}`;
  const forms = [name, name.replace(/\[.*\]$/, ""), name.replace(/(\bTest\w*)\/.*$/, "$1")].map(uniform);
  return allowFailing.some((given) =>
    forms.some((form) => form.endsWith(uniform(given)) || form.endsWith(`.${given}`)),
  );
}

function failedTests({ report }: CheckResult): TestResult[] {
  return report?.tests.filter(({ status }) => status === "failed") ?? [];
}
