import type { CheckResult } from "./check.ts";
import { standingOf } from "./standing.ts";

/** Whether more holds or passes than before. Where the checks fail on an unfinished whole, that is all they can show. */
export function hasGained(before: CheckResult[], after: CheckResult[], allowFailing: string[]): boolean {
  const [old, now] = [standingOf(before, allowFailing), standingOf(after, allowFailing)];
  return now.checks.holding > old.checks.holding || (now.tests?.passed ?? 0) > (old.tests?.passed ?? 0);
}

/** The failing tests that are new in `after`. A check that failed without naming each test may have hidden them. */
export function newFailures(before: CheckResult[], after: CheckResult[], allowFailing: string[]): string[] {
  return before.flatMap((old, index) => {
    const failed = old.report?.tests.filter(({ status, wholeFile }) => status === "failed" && !wholeFile) ?? [];
    if (failed.length === 0 || failed.length !== old.report?.totals.failed) return [];
    const known = new Set(failed.map(({ name }) => name));
    return standingOf(after.slice(index, index + 1), allowFailing).failures.filter((name) => !known.has(name));
  });
}
