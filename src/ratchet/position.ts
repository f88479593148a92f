import { type CheckResult, failsAsWhole, isLetOff, passes } from "../checks/check.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { ownNameOf } from "../checks/guard/test-homes.ts";
import { testsOf } from "../checks/regressions.ts";
import { holds } from "../checks/standing.ts";
import type { TestChange } from "../engine/events.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Rules } from "./rules.ts";

/** What an attempt is held against. */
export interface Baseline {
  measure: Measure;
  allowFailing: string[];
  checkpoint: Snapshot;
  /** The checkpoint's results. */
  results: CheckResult[];
  /** Results whose every test must run before a check can hold. */
  baselines: CheckResult[][];
  /** The code before the work, on which new tests are tried. */
  oldCode: Snapshot;
  /** The tests that failed before the work, by their own names, and the checks that failed and named none. */
  failedAtStart: string[];
  /** What the kept work has done to existing tests and their settings. */
  testChanges: TestChange[];
  /** Whether any test that the kept work adds fails on the old code. Nothing, where it adds none. */
  doNewTestsFailBefore?: boolean;
}

export function baselineAt(
  checkpoint: Snapshot,
  measure: Measure,
  results: CheckResult[],
  allowFailing: string[],
): Baseline {
  const failedAtStart = failuresIn(results);
  return {
    measure,
    allowFailing,
    checkpoint,
    results,
    baselines: [results],
    oldCode: checkpoint,
    failedAtStart,
    testChanges: [],
  };
}

export function copyOf(baseline: Baseline): Baseline {
  return { ...baseline, baselines: [...baseline.baselines] };
}

export function failuresIn(results: CheckResult[]): string[] {
  return results.flatMap((result) => failuresOf(result).map(({ ownName }) => ownName));
}

/** What fails at the checkpoint and failed at the start too, as `allowFailing` takes it. */
export function oldFailures({ results, failedAtStart, allowFailing }: Baseline): {
  names: string[];
  areAll: boolean;
} {
  const failing = results.filter((result) => !holds(result, allowFailing));
  const failures = failing.flatMap(failuresOf);
  const known = new Set(failedAtStart);
  const names = failures.filter(({ ownName }) => known.has(ownName)).map(({ name }) => name);
  // A check that names neither tests nor problems may not be running at all, or be failing for want of the work.
  const areNamed = failing.every((result) => result.problems || !failsAsWhole(result));
  return { names, areAll: areNamed && names.length > 0 && names.length === failures.length };
}

/** The old failures that the rules let stay. */
export function failuresLetOff(baseline: Baseline, { allowOldFailures, checks }: Rules): string[] {
  const letOff = baseline.results.filter((result, index) => isLetOff(checks[index], result));
  return oldFailures(baseline).names.filter(
    (name) => allowOldFailures || letOff.some(({ command }) => command === name),
  );
}

function failuresOf(result: CheckResult): { name: string; ownName: string }[] {
  const tests = testsOf([result], "failed").map((test) => ({ name: test.name, ownName: ownNameOf(test) }));
  return tests.length > 0 || passes(result) ? tests : [{ name: result.command, ownName: result.command }];
}
