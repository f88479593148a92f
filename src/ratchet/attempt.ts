import type { CheckResult } from "../checks/check.ts";
import type { Tampering } from "../checks/guard/guard.ts";
import { standingOf } from "../checks/standing.ts";
import type { Report } from "../engine/events.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Examined } from "./examination.ts";
import { stillOwed } from "./losses.ts";
import type { Baseline } from "./position.ts";
import { joinTestChanges, testChangesOf } from "./test-changes.ts";

/** What became of a piece of work. */
export interface Attempt extends Snapshot {
  verdict: "kept" | "unchanged" | "rolled-back";
  broke: string[];
  /** What was refused, or needs the person. */
  undone: Tampering[];
  /** Its only fault is that a compiler or a linter lists more problems, which mending one may well uncover. */
  onlyListsMore: boolean;
  /** The attempt's own, which are the checkpoint's unless it was rolled back. */
  results: CheckResult[];
}

/** Work that the checks have accepted. */
export interface Candidate extends Snapshot {
  results: CheckResult[];
  /** The protected files that it, or the work before it, has changed with the person's leave. */
  unprotected: string[];
}

/** A loop's own say on a candidate. It may have another commit of the same files kept, for the sake of its message. */
export type Acceptance = { kind: "keep"; commit: string } | { kind: "refuse"; reason: string };

export function attemptOf({ attempt, results, faults, broke }: Examined, checkpoint: Snapshot): Attempt {
  const { commit, tree } = attempt;
  const undone = attempt.undone.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const verdict = tree === checkpoint.tree ? "unchanged" : broke.length > 0 ? "rolled-back" : "kept";
  const onlyListsMore = faults.length > 0 && faults.every(({ kind }) => kind === "more-problems");
  return { commit, tree, verdict, broke, undone, onlyListsMore, results };
}

/** Gives a loop its last word on new files that the checks have accepted. */
export async function putTo(
  accept: (candidate: Candidate) => Promise<Acceptance>,
  examined: Examined,
  checkpoint: Snapshot,
  unprotected: string[],
): Promise<Examined> {
  const { attempt, results, broke } = examined;
  const { commit, tree } = attempt;
  if (broke.length > 0 || tree === checkpoint.tree) return examined;
  const answer = await accept({ commit, tree, results, unprotected: [...unprotected, ...attempt.unprotected] });
  return answer.kind === "keep"
    ? { ...examined, attempt: { ...attempt, commit: answer.commit } }
    : { ...examined, broke: [answer.reason] };
}

/** What the baseline knows of the tests once this attempt is kept. */
export function afterKeeping(
  baseline: Baseline,
  examined: Examined,
): Pick<Baseline, "baselines" | "testChanges" | "doNewTestsFailBefore"> {
  const { baselines, doNewTestsFailBefore: before } = baseline;
  const { results, excused, doNewTestsFailBefore: now } = examined;
  return {
    baselines: excused.length > 0 ? [...baselines.map((some) => stillOwed(some, excused)), results] : baselines,
    testChanges: joinTestChanges(baseline.testChanges, testChangesOf(examined)),
    doNewTestsFailBefore: before || (now ?? before),
  };
}

/** What the views are told of an attempt that was held against `baseline`. */
export function reportOfAttempt(
  { verdict, commit, broke, undone, results }: Attempt,
  { rulings, flaky }: Examined,
  baseline: Baseline,
  asksLeave: boolean,
): Extract<Report, { type: "attempt" }> {
  const standing = standingOf(results, baseline.allowFailing);
  const passedByChance =
    verdict === "unchanged" && standing.holds ? standingOf(baseline.results, baseline.allowFailing).failures : [];
  const held = undone.filter(({ needsPerson }) => asksLeave && needsPerson);
  const refused = undone.filter((one) => !held.includes(one));
  return {
    type: "attempt",
    verdict,
    commit,
    standing,
    broke,
    undone: refused,
    held,
    rulings,
    flaky: [...flaky, ...passedByChance],
  };
}
