import { type Check, type CheckResult, passes } from "../checks/check.ts";
import { PROBE_EXIT_CODE } from "../checks/guard/exit-probe.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import type { Measure } from "../checks/guard/measure.ts";
import type { OriginalTests } from "../checks/guard/original-tests.ts";
import { describeRegression, evasions, type Regression, regressions, subjectOf } from "../checks/regressions.ts";
import { standingOf } from "../checks/standing.ts";
import type { Run } from "../engine/run.ts";
import type { Snapshot } from "../workspace/history.ts";
import { type ChecksOutput, checksTask, exitProbeTask, originalTestsTask, unprotectedTestsTask } from "./tasks.ts";

/** What an attempt is held against. */
export interface Yardstick {
  measure: Measure;
  checkpoint: Snapshot;
  /** The checkpoint's results. */
  results: CheckResult[];
  /** Results whose every test must run before a check can hold. */
  baselines: CheckResult[][];
  /** Whether some test file has been changed with the person's leave. */
  testsWereUnprotected: boolean;
}

/** What the checks showed of an attempt. */
export interface Examination {
  /** Less any further tampering that they brought to light. */
  attempt: Guarded;
  results: CheckResult[];
  /** Why it is worse than the checkpoint; empty if it is not. */
  broke: string[];
  /** What failed once and then passed. */
  flaky: string[];
}

type FaultFinder = (results: CheckResult[], key: string) => Promise<Regression[]> | Regression[];

/** A test that has been seen to fail by chance may well do so twice in a row. */
const RUNS_FOR_FLAKY_TESTS = 5;

/** Decides, by running the checks, whether an attempt is worse than the checkpoint. */
export class Examiner {
  private readonly knownFlaky = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly checks: Check[],
    private readonly allowFailing: string[],
  ) {}

  async check(key: string, commit: string, { reach }: Measure, checks = this.checks): Promise<ChecksOutput> {
    if (checks.length === 0) return { results: [], unprepared: null };
    return this.run.step(key, checksTask, { commit, checks, reachedCommands: reach.commands });
  }

  async examine(key: string, attempt: Guarded, yardstick: Yardstick): Promise<Examination> {
    const findRegressions: FaultFinder = (results, at) => this.regressions(at, results, yardstick);
    let examination = await this.confirm(`${key}/checks`, attempt, yardstick, findRegressions);
    if (examination.broke.length === 0)
      examination = await this.withoutMasking(key, examination, yardstick, findRegressions);
    if (examination.broke.length > 0 || !standingOf(examination.results, this.allowFailing).holds) return examination;
    return { ...examination, broke: await this.earlyExits(key, examination, yardstick.measure) };
  }

  /** Runs the checks, and believes a fault only if it is there every time. */
  private async confirm(
    key: string,
    attempt: Guarded,
    { measure }: Yardstick,
    findFaults: FaultFinder,
  ): Promise<Examination> {
    const seen = new Set<string>();
    let faults: Regression[] = [];
    for (let time = 1; ; time++) {
      const { results, unprepared } = await this.check(`${key}/${time}`, attempt.commit, measure);
      if (unprepared) {
        if (time === 1) continue;
        return { attempt, results, broke: [`its dependencies could not be installed: ${unprepared}`], flaky: [] };
      }
      const found = await findFaults(results, `${key}/${time}`);
      const isFirst = seen.size === 0;
      const suspects = new Set(faults.map(subjectOf));
      faults = isFirst ? found : found.filter((fault) => suspects.has(subjectOf(fault)));
      for (const fault of found) seen.add(subjectOf(fault));

      const runsNeeded = faults.every((fault) => this.knownFlaky.has(subjectOf(fault))) ? RUNS_FOR_FLAKY_TESTS : 2;
      if (faults.length > 0 && (isFirst || time < runsNeeded)) continue;
      // Other faults in each run are no proof that all is well: only a clean run is.
      if (faults.length === 0 && found.length > 0) {
        faults = found;
        if (time < RUNS_FOR_FLAKY_TESTS) continue;
      }
      const lasting = new Set(faults.map(subjectOf));
      const flaky = [...seen].filter((subject) => !lasting.has(subject));
      for (const subject of flaky) this.knownFlaky.add(subject);
      return { attempt, results, broke: [...new Set(faults.map(describeRegression))], flaky };
    }
  }

  private async regressions(key: string, results: CheckResult[], yardstick: Yardstick): Promise<Regression[]> {
    const found = [
      ...regressions(yardstick.results, results, this.allowFailing),
      ...yardstick.baselines.flatMap((baseline) => evasions(baseline, results, this.allowFailing)),
    ];
    const tests = found.flatMap((regression) => (regression.kind === "gone" ? regression.test : []));
    if (!yardstick.testsWereUnprotected) return found;
    const { measure } = yardstick;
    const mayGo = new Set(
      tests.length > 0 ? await this.run.step(`${key}/unprotected`, unprotectedTestsTask, { measure, tests }) : [],
    );
    const onlyFewer = (regression: Regression): boolean =>
      regression.kind.startsWith("fewer") &&
      results.some((result) => result.command === regression.check && passes(result));
    return found.filter(
      (regression) => !(regression.kind === "gone" && mayGo.has(regression.test.name)) && !onlyFewer(regression),
    );
  }

  /** Additions to the tests stay only if the original tests, run alone, do as well against the new code. */
  private async withoutMasking(
    key: string,
    edited: Examination,
    yardstick: Yardstick,
    findRegressions: FaultFinder,
  ): Promise<Examination> {
    const { attempt, results } = edited;
    const { measure, checkpoint } = yardstick;
    const isAtStake = attempt.extended.length > 0 || standingOf(results, this.allowFailing).holds;
    if (!isAtStake || results.length === 0 || !measure.reach.hasTests) return edited;
    const originals = await this.run.step(`${key}/original-tests`, originalTestsTask, { measure, checkpoint, attempt });
    if (!originals || (originals.extended.length === 0 && results.every(({ report }) => !report))) return edited;

    const undone = [...originals.extended, ...originals.added].map((path) => ({
      path,
      offence: "was put back, since the original tests fail when run alone",
    }));
    const restored = {
      ...attempt,
      commit: originals.commit,
      tree: originals.tree,
      undone: [...attempt.undone, ...undone],
    };
    const alone = await this.confirm(`${key}/original-tests/checks`, restored, yardstick, (own) =>
      this.masked(results, own, originals),
    );
    const flaky = [...edited.flaky, ...alone.flaky];
    if (alone.broke.length === 0) return { ...edited, flaky };
    const broke = (await findRegressions(alone.results, `${key}/original-tests`)).map(describeRegression);
    return { ...alone, broke: [...new Set(broke)], flaky };
  }

  /** A check may go red without the additions for honest reasons, such as coverage. A failing test may not. */
  private masked(edited: CheckResult[], alone: CheckResult[], { extended, added }: OriginalTests): Regression[] {
    return regressions(edited, alone, this.allowFailing).filter(({ kind, check }) => {
      const [withEdits, without] = [edited, alone].map(
        (results) => results.find(({ command }) => command === check)?.report,
      );
      if (kind !== "red") return kind === "fails";
      if (withEdits) return (without?.totals.failed ?? 0) > 0;
      return extended.length > 0 && !added.some((path) => check.includes(path));
    });
  }

  private async earlyExits(key: string, { attempt, results }: Examination, measure: Measure): Promise<string[]> {
    const unreported = this.checks.filter((_, index) => !results[index]?.report);
    if (unreported.length === 0 || measure.reach.files.length === 0) return [];
    const probe = await this.run.step(`${key}/exit-probe`, exitProbeTask, { measure, attempt });
    if (!probe) return [];
    const probed = await this.check(`${key}/exit-probe/checks`, probe.commit, measure);
    return probed.results
      .filter(({ exit, report }) => !report && exit.kind === "exited" && exit.code === PROBE_EXIT_CODE)
      .map(({ command }) => `the new code exits in the middle of ${command}, so its assertions do not all run`);
  }
}
