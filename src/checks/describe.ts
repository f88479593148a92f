import { describeExit } from "../system/process.ts";
import { clip } from "../system/text.ts";
import type { CheckResult } from "./check.ts";
import type { Standing } from "./standing.ts";

export const NOTHING_TESTED = "Nothing was tested: there were no checks.";

/** `1/2 checks hold, 7/9 tests pass` */
export function describeStanding({ checks, tests }: Standing): string {
  const ofTests = tests ? `, ${tests.passed}/${tests.total} tests pass` : "";
  return `${checks.holding}/${checks.total} checks hold${ofTests}`;
}

/** What a failed check printed, and how it ended. */
export function describeFailure({ excerpt, exit }: CheckResult, maxLength: number): string {
  return `${clip(excerpt.trimEnd(), maxLength)}\n(${describeExit(exit)})`.trimStart();
}
