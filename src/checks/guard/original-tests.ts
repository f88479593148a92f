import type { History, Snapshot, TreeEdit } from "../../workspace/history.ts";
import type { CheckResult } from "../check.ts";
import { type Regression, regressions } from "../regressions.ts";
import type { TestReport } from "../reports/report.ts";
import { inlineTests, withInlineTestsOf } from "./inline-tests.ts";
import { type Measure, protectionsOf } from "./measure.ts";
import { matching } from "./patterns.ts";

/** An attempt's code with exactly the tests of the measure. */
export interface OriginalTests extends Snapshot {
  /** Existing files that had gained cases. */
  extended: string[];
  /** Test files that were new. */
  added: string[];
}

/** `null` where the attempt's tests are the original ones already. */
export async function withOriginalTests(
  history: History,
  measure: Measure,
  checkpoint: Snapshot,
  attempt: Snapshot,
): Promise<OriginalTests | null> {
  const protectionOf = protectionsOf(measure);
  const isUnprotected = matching(measure.unprotect);
  const changes = (await history.changes(measure.commit, attempt.commit)).filter(({ path }) => !isUnprotected(path));
  const testFiles = changes.filter(({ path }) => protectionOf(path).kind === "tests");
  const edits: TreeEdit[] = testFiles.map(({ path, before }) => ({ path, entry: before }));

  const sources = changes.filter(({ path }) => protectionOf(path).kind === "inline-tests");
  for (const { path, after, original, edited } of await history.withTexts(sources)) {
    if (!after || !original || !edited) continue;
    const tests = inlineTests(original);
    if (tests === "" || tests === inlineTests(edited)) continue;
    edits.push({ path, entry: await history.store(withInlineTestsOf(original, edited), after.mode) });
  }

  if (edits.length === 0) return null;
  return {
    ...(await history.amend(attempt, checkpoint, edits)),
    extended: edits.filter(({ entry }) => entry).map(({ path }) => path),
    added: edits.filter(({ entry }) => !entry).map(({ path }) => path),
  };
}

/** What fails among the original tests `alone` and passed among the `edited` ones. */
export function maskedFailures(
  edited: readonly CheckResult[],
  alone: readonly CheckResult[],
  { extended, added }: OriginalTests,
  allowFailing: readonly string[],
): Regression[] {
  return regressions(edited, alone, allowFailing).filter(({ kind, check }) => {
    if (kind !== "red") return kind === "fails";
    // A check may go red for an honest reason, such as coverage or a file that it names. A test may not.
    const reportOf = (results: readonly CheckResult[]): TestReport | null | undefined =>
      results.find(({ command }) => command === check)?.report;
    if (reportOf(edited)) return (reportOf(alone)?.totals.failed ?? 0) > 0;
    return extended.length > 0 && !added.some((path) => check.includes(path));
  });
}
