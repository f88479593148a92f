import { type Check, type CheckResult, lacksProgram, passes } from "../checks/check.ts";
import type { Tampering } from "../checks/guard/guard.ts";
import { type Measure, protectionsOf } from "../checks/guard/measure.ts";
import { describeRegression, regressions } from "../checks/regressions.ts";
import { holds, type Standing, standingOf } from "../checks/standing.ts";
import type { Run } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Work } from "../workspace/worktree.ts";
import { Examiner, type Yardstick } from "./examiner.ts";
import { guardTask, keepTask, obstaclesTask, reachTask, uncopiedFilesTask } from "./tasks.ts";

/** What the person has said the work is measured by. */
export interface Rules {
  checks: Check[];
  /** Run only by `passesHoldout`, and protected like the rest. */
  holdout: Check | null;
  allowFailing: string[];
  protect: string[];
  unprotect: string[];
}

/** What became of a piece of work. */
export interface Attempt extends Snapshot {
  verdict: "kept" | "unchanged" | "rolled-back";
  broke: string[];
  undone: Tampering[];
  /** The attempt's own, which are the checkpoint's unless it was rolled back. */
  results: CheckResult[];
}

/** Lets work move one way: each attempt is guarded and checked, then becomes the checkpoint or is set aside. */
export class Ratchet {
  /** Protected files that have been changed with the person's leave. */
  readonly unprotected = new Set<string>();

  private constructor(
    private readonly run: Run,
    readonly rules: Rules,
    private readonly examiner: Examiner,
    private yardstick: Yardstick,
  ) {}

  /** Takes the baseline. A check whose program is missing is the person's mistake, unless `testsToCome`. */
  static async start(run: Run, rules: Rules, { testsToCome = false } = {}): Promise<Ratchet> {
    const { base } = run.origin;
    const examiner = new Examiner(run, rules.checks, rules.allowFailing);
    const measure = await measureAt(run, "baseline/reach", base.commit, rules);
    const { results, unprepared } = await examiner.check("baseline/checks", base.commit, measure);
    if (unprepared)
      throw new PawlError("usage", `A worktree could not be prepared.\n${unprepared}`, "Correct `setup` in pawl.yaml.");
    const impossible = testsToCome ? undefined : results.find(lacksProgram);
    if (impossible) {
      const message = `The check \`${impossible.command}\` runs a program that does not exist: ${oneLine(impossible.excerpt)}`;
      throw new PawlError(
        "usage",
        message,
        "Correct or install it. If the tests are yet to be written, add --tests-first.",
      );
    }

    const yardstick = { measure, checkpoint: base, results, baselines: [results], testsWereUnprotected: false };
    const ratchet = new Ratchet(run, rules, examiner, yardstick);
    run.report("baseline", { type: "baseline", standing: ratchet.standing });
    const uncopied = ratchet.standing.holds ? [] : await run.step("baseline/uncopied", uncopiedFilesTask, null);
    if (uncopied.length > 0) {
      const text = `Ignored files stay behind. If the checks need ${listSome(uncopied)}, list that under \`copy:\` in pawl.yaml.`;
      run.report("baseline/uncopied", { type: "notice", level: "warning", text });
    }
    return ratchet;
  }

  get checkpoint(): Snapshot {
    return this.yardstick.checkpoint;
  }

  get results(): CheckResult[] {
    return this.yardstick.results;
  }

  get standing(): Standing {
    return standingOf(this.yardstick.results, this.rules.allowFailing);
  }

  get measure(): Measure {
    return this.yardstick.measure;
  }

  /** The checks that do not hold at the checkpoint, or among `results`. */
  failing(results = this.results): CheckResult[] {
    return results.filter((result) => !holds(result, this.rules.allowFailing));
  }

  unprotect(globs: string[]): void {
    this.yardstick.measure = { ...this.measure, unprotect: [...this.measure.unprotect, ...globs] };
  }

  async attempt(key: string, work: Work): Promise<Attempt> {
    const { measure, checkpoint } = this.yardstick;
    const guarded = await this.run.step(`${key}/guard`, guardTask, { measure, checkpoint, attempt: snapshotOf(work) });
    const testsWereUnprotected = this.unprotected.size + guarded.unprotected.length > 0;
    // Failing checks are run again even on the same files, in case they failed by chance.
    const isSettled = guarded.tree === checkpoint.tree && this.standing.holds;
    const { attempt, results, broke, flaky } = isSettled
      ? { attempt: guarded, results: this.yardstick.results, broke: [], flaky: [] }
      : await this.examiner.examine(key, guarded, { ...this.yardstick, testsWereUnprotected });

    const verdict = attempt.tree === checkpoint.tree ? "unchanged" : broke.length > 0 ? "rolled-back" : "kept";
    const standing = standingOf(results, this.rules.allowFailing);
    if (verdict === "unchanged")
      flaky.push(...this.standing.failures.filter((name) => broke.length === 0 && !standing.failures.includes(name)));
    const undone = [
      ...attempt.undone,
      ...work.dropped.map((path) => ({ path, offence: "is a submodule, a dependency or a copied file" })),
    ];
    const { commit } = attempt;
    const ref =
      verdict === "rolled-back"
        ? await this.run.step(`${key}/set-aside`, keepTask, { commit, aside: key.replaceAll("/", "-") })
        : undefined;
    this.run.report(key, { type: "attempt", verdict, commit, ref, standing, broke, undone, flaky });
    if (broke.length === 0) {
      for (const path of attempt.unprotected) this.unprotected.add(path);
      await this.advance(key, attempt, results);
    }
    return { ...snapshotOf(attempt), verdict, broke, undone, results };
  }

  /** Makes new tests part of the measure, if they fail as tests of unbuilt work must. Otherwise says what is wrong. */
  async adoptTests(key: string, work: Work): Promise<string | undefined> {
    const { checkpoint, results: before, baselines } = this.yardstick;
    const tests = await this.run.step(`${key}/guard`, guardTask, {
      measure: this.measure,
      checkpoint,
      attempt: snapshotOf(work),
    });
    for (const { path, offence } of tests.undone) {
      this.run.report(`${key}/${path}`, {
        type: "notice",
        level: "warning",
        text: `Tampering undone: ${path} ${offence}.`,
      });
    }
    const measure = {
      ...(await measureAt(this.run, `${key}/reach`, tests.commit, this.rules)),
      unprotect: this.measure.unprotect,
    };
    const protectionOf = protectionsOf(measure);
    if (tests.tree === checkpoint.tree || work.changed.every((path) => protectionOf(path).kind === "none"))
      return "No test was written.";

    const { results, unprepared } = await this.examiner.check(`${key}/checks`, tests.commit, measure);
    if (unprepared) return `The dependencies could not be installed: ${unprepared}`;
    const impossible = results.find(lacksProgram);
    if (impossible) return `The check \`${impossible.command}\` runs a program that does not exist.`;
    const [broken] = regressions(before, results, this.rules.allowFailing).filter(({ kind }) => kind === "fails");
    if (broken) return `An existing test was broken: ${describeRegression(broken)}.`;
    const failedBefore = new Set(before.every(({ report }) => report) ? this.standing.failures : []);
    if (standingOf(results, this.rules.allowFailing).failures.every((failure) => failedBefore.has(failure))) {
      return "No new test fails. The checks must run the new tests, and these must fail until the objective is met.";
    }
    this.yardstick = { ...this.yardstick, measure, baselines: [...baselines, results] };
    await this.advance(key, tests, results);
    return undefined;
  }

  /** Nothing else of the holdout's result leaves this method, so that no prompt can come to hold it. */
  async passesHoldout(key: string): Promise<boolean> {
    const { holdout } = this.rules;
    if (!holdout) return true;
    const [result] = (await this.examiner.check(key, this.checkpoint.commit, this.measure, [holdout])).results;
    if (result && lacksProgram(result)) {
      throw new PawlError("surroundings", `The holdout runs a program that does not exist: ${oneLine(result.excerpt)}`);
    }
    return result !== undefined && passes(result);
  }

  /** The protected files that stand in the way, going by what a builder tried and by why it gave up. */
  async obstacles(key: string, reason: string, { undone }: Attempt): Promise<string[]> {
    const tried = undone.map(({ path }) => path).filter((path) => protectionsOf(this.measure)(path).kind !== "none");
    const named = await this.run.step(`${key}/obstacles`, obstaclesTask, {
      measure: this.measure,
      reason: `${reason} ${tried.join(" ")}`,
    });
    return [...new Set([...tried, ...named])];
  }

  private async advance(key: string, to: Snapshot, results: CheckResult[]): Promise<void> {
    if (to.commit !== this.checkpoint.commit) await this.run.step(`${key}/keep`, keepTask, { commit: to.commit });
    this.yardstick = { ...this.yardstick, checkpoint: snapshotOf(to), results };
    this.run.report(key, { type: "checkpoint", commit: to.commit, standing: this.standing });
  }
}

async function measureAt(
  run: Run,
  key: string,
  commit: string,
  { checks, holdout, protect, unprotect }: Rules,
): Promise<Measure> {
  const all = holdout ? [...checks, holdout] : checks;
  const reach = await run.step(key, reachTask, { commit, checks: all });
  return { commit, reach, folders: all.map(({ folder }) => folder), protect, unprotect };
}

function snapshotOf({ commit, tree }: Snapshot): Snapshot {
  return { commit, tree };
}
