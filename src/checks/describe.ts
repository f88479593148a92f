import { clip, count, oneLine } from "../system/text.ts";
import { type CheckResult, describeEnding } from "./check.ts";
import type { Standing } from "./standing.ts";

export const NOTHING_TESTED = "Nothing was tested: there were no checks.";

/** `1/2 checks hold, 7/9 tests pass, 3 problems` */
export function describeStanding({ checks, tests, problems }: Standing): string {
  const ofTests = tests ? `, ${tests.passed}/${tests.total} tests pass` : "";
  return `${checks.holding}/${checks.total} checks hold${ofTests}${problems ? `, ${count(problems, "problem")}` : ""}`;
}

/** A line for each check that is red, unless it is the only one and counts as failing. Tests can all pass beside it. */
export function describeRedChecks({ commands = [] }: Standing): string[] {
  return commands
    .filter(({ state }) => state === "allowed to fail" || (state === "fails" && commands.length > 1))
    .map(({ command, state }) => `${state === "fails" ? "Fails" : "Allowed to fail"}: ${oneLine(command)}`);
}

/** What a failed check printed, and how it ended. */
export function describeFailure(result: CheckResult, maxLength: number): string {
  const { excerpt, problems } = result;
  const inAll = problems ? `, ${count(problems, "problem")} in all` : "";
  return `${clip(excerpt.trimEnd(), maxLength)}\n(${describeEnding(result)}${inAll})`.trimStart();
}
