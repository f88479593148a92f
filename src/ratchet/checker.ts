import type { Check, CheckResult } from "../checks/check.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { describeRegression, type Regression, subjectOf } from "../checks/regressions.ts";
import { type ChecksOutput, checksTask } from "../engine/checks-task.ts";
import type { Run } from "../engine/run.ts";
import type { Rules } from "./rules.ts";

/** What the checks showed of a commit. */
export interface Checked {
  results: CheckResult[];
  /** The faults that held when the checks were run again. */
  broke: string[];
  /** What failed and then passed. */
  flaky: string[];
}

export type FaultFinder = (results: CheckResult[], key: string) => Promise<Regression[]> | Regression[];

const FAILURES_TO_BELIEVE = 2;
/** A test that has been seen to fail by chance may well do so twice in a row, so it must fail this often. */
const MAX_RUNS = 5;

/** Runs the checks on commits, and tells a fault from bad luck. */
export class Checker {
  private readonly knownFlaky = new Set<string>();

  constructor(
    private readonly run: Run,
    readonly rules: Rules,
  ) {}

  /** Takes on what another has learned of flaky tests. */
  learnFrom(other: Checker): this {
    for (const subject of other.knownFlaky) this.knownFlaky.add(subject);
    return this;
  }

  /** With a holdout, it runs that in place of the checks. */
  async once(key: string, commit: string, { reach }: Measure, holdout?: Check): Promise<ChecksOutput> {
    const checks = holdout ? [holdout] : this.rules.checks;
    if (checks.length === 0) return { results: [], unprepared: null };
    return this.run.step(key, checksTask, {
      commit,
      checks,
      reachedCommands: reach.commands,
      isHoldout: holdout && true,
    });
  }

  /** Runs them until a run shows no fault, or one fault has been seen often enough to be believed. */
  async untilSure(key: string, commit: string, measure: Measure, findFaults: FaultFinder): Promise<Checked> {
    const timesSeen = new Map<string, number>();
    const isBelieved = (subject: string): boolean =>
      (timesSeen.get(subject) ?? 0) >= (this.knownFlaky.has(subject) ? MAX_RUNS : FAILURES_TO_BELIEVE);

    for (let time = 1; ; time++) {
      const { results, unprepared } = await this.once(`${key}/${time}`, commit, measure);
      const faults: Regression[] = unprepared
        ? [{ kind: "unprepared", check: "installing the dependencies", problem: unprepared }]
        : await findFaults(results, `${key}/${time}`);
      const subjects = new Set(faults.map(subjectOf));
      for (const subject of subjects) timesSeen.set(subject, (timesSeen.get(subject) ?? 0) + 1);
      if (subjects.size > 0 && time < MAX_RUNS && ![...subjects].some(isBelieved)) continue;

      const flaky = [...timesSeen.keys()].filter((subject) => !subjects.has(subject));
      for (const subject of flaky) this.knownFlaky.add(subject);
      return { results, broke: [...new Set(faults.map(describeRegression))], flaky };
    }
  }
}
