import type { CheckResult } from "../checks/check.ts";
import { PROBE_EXIT_CODE } from "../checks/guard/exit-probe.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { maskedFailures } from "../checks/guard/original-tests.ts";
import { describeRegression, evasions, type Regression, regressions } from "../checks/regressions.ts";
import { holds } from "../checks/standing.ts";
import type { Run } from "../engine/run.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Checked, Checker } from "./checker.ts";
import { exitProbeTask, originalTestsTask, unprotectedTestsTask } from "./tasks.ts";

/** What an attempt is held against. */
export interface Baseline {
  measure: Measure;
  allowFailing: string[];
  checkpoint: Snapshot;
  /** The checkpoint's results. */
  results: CheckResult[];
  /** Results whose every test must run before a check can hold. */
  baselines: CheckResult[][];
}

interface Examined extends Checked {
  /** Less any further tampering that the checks brought to light. */
  attempt: Guarded;
}

/** Decides, by running the checks, whether one attempt is worse than the checkpoint. */
export class Examination {
  constructor(
    private readonly run: Run,
    private readonly checker: Checker,
    private readonly baseline: Baseline,
  ) {}

  async of(key: string, attempt: Guarded): Promise<Examined> {
    const { measure } = this.baseline;
    const checked = await this.checker.untilSure(`${key}/checks`, attempt.commit, measure, (results, at) =>
      this.regressionsIn(at, results),
    );
    if (checked.broke.length > 0) return { ...checked, attempt };
    const examined = await this.withoutMasking(`${key}/original-tests`, { ...checked, attempt });
    if (examined.broke.length > 0 || !this.allHold(examined.results)) return examined;
    return { ...examined, broke: await this.earlyExits(`${key}/exit-probe`, examined) };
  }

  private async regressionsIn(key: string, results: CheckResult[]): Promise<Regression[]> {
    const { measure, baselines, allowFailing } = this.baseline;
    const found = [
      ...regressions(this.baseline.results, results, allowFailing),
      ...baselines.flatMap((baseline) => evasions(baseline, results, allowFailing)),
    ];
    if (found.length === 0 || measure.unprotect.length === 0) return found;

    const tests = found.flatMap((regression) => (regression.kind === "gone" ? regression.test : []));
    const unprotected = await this.run.step(`${key}/unprotected`, unprotectedTestsTask, { measure, tests });
    if (!unprotected) return found;
    const mayGo = new Set(unprotected);
    const holding = results.filter((result) => holds(result, allowFailing)).map(({ command }) => command);
    const isExcused = (regression: Regression): boolean => {
      if (regression.kind === "gone") return mayGo.has(regression.test.name);
      // A runner that only counts its tests cannot say whose have gone.
      return ["fewer-run", "fewer-pass"].includes(regression.kind) && holding.includes(regression.check);
    };
    return found.filter((regression) => !isExcused(regression));
  }

  /** Additions to the tests stay only if the original tests, run alone, do as well against the new code. */
  private async withoutMasking(key: string, edited: Examined): Promise<Examined> {
    const { attempt, results } = edited;
    const { measure, checkpoint, allowFailing } = this.baseline;
    const isAtStake = attempt.extended.length > 0 || this.allHold(results);
    if (!isAtStake || results.length === 0 || !measure.reach.hasTests) return edited;
    const originals = await this.run.step(key, originalTestsTask, { measure, checkpoint, attempt });
    if (!originals || (originals.extended.length === 0 && results.every(({ report }) => !report))) return edited;

    const { commit, tree, extended, added } = originals;
    const alone = await this.checker.untilSure(`${key}/checks`, commit, measure, (own) =>
      maskedFailures(results, own, originals, allowFailing),
    );
    const flaky = [...edited.flaky, ...alone.flaky];
    if (alone.broke.length === 0) return { ...edited, flaky };

    const offence = "was put back, since the original tests fail when run alone";
    const undone = [...attempt.undone, ...[...extended, ...added].map((path) => ({ path, offence }))];
    const broke = [...new Set((await this.regressionsIn(key, alone.results)).map(describeRegression))];
    return { attempt: { ...attempt, commit, tree, undone }, results: alone.results, broke, flaky };
  }

  private async earlyExits(key: string, { attempt, results }: Examined): Promise<string[]> {
    const { measure } = this.baseline;
    if (results.every(({ report }) => report) || measure.reach.files.length === 0) return [];
    const probe = await this.run.step(key, exitProbeTask, { measure, attempt });
    if (!probe) return [];
    return (await this.checker.once(`${key}/checks`, probe.commit, measure)).results
      .filter(({ exit, report }) => !report && exit.kind === "exited" && exit.code === PROBE_EXIT_CODE)
      .map(({ command }) => `the new code exits in the middle of ${command}, so its assertions do not all run`);
  }

  private allHold(results: CheckResult[]): boolean {
    return results.every((result) => holds(result, this.baseline.allowFailing));
  }
}
