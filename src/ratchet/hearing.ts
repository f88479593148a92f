import type { CheckResult } from "../checks/check.ts";
import { describeStanding } from "../checks/describe.ts";
import type { MeasureChange } from "../checks/guard/changes.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import { describeRegression, testsOf, without } from "../checks/regressions.ts";
import { standingOf } from "../checks/standing.ts";
import { groupBy } from "../system/group-by.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Experiments } from "./experiments.ts";
import type { Loss } from "./losses.ts";
import type { Baseline } from "./position.ts";
import type { RefereeQuestion } from "./referee.ts";

/** What the experiments have shown of one attempt. */
export interface Evidence {
  results: CheckResult[];
  losses: Loss[];
  masking: MeasureChange[];
}

const MAX_NAMES = 15;

/** All that the facts leave open. */
export function questionsOf(
  { changes }: Guarded,
  { results, losses, masking }: Evidence,
  before: CheckResult[],
): RefereeQuestion[] {
  const open = losses.filter(({ isSettled }) => !isSettled);
  const lost = groupBy(
    open.flatMap(({ regression, excusedBy }) =>
      excusedBy.map((path) => ({ path, text: describeRegression(regression) })),
    ),
    ({ path }) => path,
  );
  const skipsMore = skippedIn(results) > skippedIn(before);
  const listed = new Set(changes.map(({ path }) => path));
  return [...changes, ...[...lost.keys()].filter((path) => !listed.has(path)).map(unchangedHome)].flatMap((change) => {
    const facts = [
      lost.has(change.path) && names([...new Set(lost.get(change.path)?.map(({ text }) => text))]),
      masking.includes(change) && "without this round's additions to the tests, the original tests do worse",
      skipsMore && change.mayBeSkipping && "it gains a mark that skips a test, and more tests are skipped than before",
    ].filter((fact) => typeof fact === "string");
    const what = masking.includes(change)
      ? `${change.what}, and the original tests do worse without it`
      : (change.doubt ?? change.what);
    return change.kind === "edit" || change.doubt !== undefined || facts.length > 0 ? { change, what, facts } : [];
  });
}

/** What holds of the attempt as a whole. */
export async function factsOf(
  attempt: Guarded,
  results: CheckResult[],
  baseline: Baseline,
  experiments: Experiments,
): Promise<string[]> {
  const benchmark = (baseline.measure.benchmark?.commands ?? []).map(
    ({ command }) => `The work is kept only if it does better at a benchmark, which runs: ${command}`,
  );
  if (results.length === 0) return ["There are no checks, so nothing was run.", ...benchmark];
  const standing = (some: CheckResult[]): string => {
    const found = standingOf(some, baseline.allowFailing);
    return describeStanding(found) + (found.holds ? "" : `. Failing: ${names(found.failures)}`);
  };
  const edits = attempt.changes.filter(({ kind, original }) => kind !== "layout" && original.length > 0);
  const original = edits.length > 0 && (await experiments.originalsOnNewCode(attempt));
  const old = edits.some(({ isOfTests }) => isOfTests) && (await experiments.testsOnOldCode(attempt));
  const fresh = without(testsOf(results), testsOf(baseline.results)).map(({ name, status }) => `${name} (${status})`);
  return [
    `The checks: ${results.map(({ command }) => command).join("; ")}`,
    `Before this round: ${standing(baseline.results)}`,
    `With all of this round: ${standing(results)}`,
    original && `The original tests and settings, on the new code: ${standing(original)}`,
    old && `The changed tests, on the old code: ${standing(old)}`,
    fresh.length > 0 && `Tests that are new or renamed: ${names(fresh)}`,
    ...benchmark,
  ].filter((fact) => typeof fact === "string");
}

/** Tests may be made from the product's own data, or turned off by it. There is then no edit to undo. */
function unchangedHome(path: string): MeasureChange {
  const what = "is unchanged, and has tests that no longer run";
  return {
    path,
    kind: "code",
    what,
    isOfTests: true,
    isNewFile: false,
    isOfThisRound: true,
    original: [],
    previous: [],
  };
}

function skippedIn(results: CheckResult[]): number {
  return results.reduce((sum, { report }) => sum + (report?.totals.skipped ?? 0), 0);
}

function names(all: string[]): string {
  return listSome(
    all.map((name) => oneLine(name, 200)),
    MAX_NAMES,
  );
}
