import type { Check, CheckResult } from "../checks/check.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { regressions } from "../checks/regressions.ts";
import { holds, type Standing, standingOf } from "../checks/standing.ts";
import type { Delivery } from "../engine/calls/calls.ts";
import type { Role } from "../engine/calls/role.ts";
import { scopedKey } from "../engine/restart/keys.ts";
import type { Run } from "../engine/run.ts";
import { uniqueName } from "../system/names.ts";
import { listSome } from "../system/text.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Work } from "../workspace/worktree.ts";
import { examineNewTests } from "./adoption.ts";
import {
  type Acceptance,
  type Attempt,
  afterKeeping,
  attemptOf,
  type Candidate,
  putTo,
  reportOfAttempt,
} from "./attempt.ts";
import { retrace, takeBaseline } from "./baseline.ts";
import { type Checked, CheckRuns } from "./check-runs.ts";
import { Checker } from "./checker.ts";
import { type Authority, Examination, type Examined } from "./examination.ts";
import { guardWork } from "./intake.ts";
import { measureAgain, measureAt } from "./measuring.ts";
import { type Baseline, baselineAt, copyOf, failuresLetOff, oldFailures } from "./position.ts";
import type { Rules } from "./rules.ts";
import { keepTask, setAsideTask } from "./tasks.ts";
import { joinTestChanges } from "./test-changes.ts";
import { buildWithout } from "./unseen-files.ts";

/** What an attempt was made for. */
export interface Purpose {
  /** As the referee is to read it. By default the run's. */
  objective?: string;
  /** The builder has said that it needs the person's leave, so what only they can allow is not held against it. */
  asksLeave?: boolean;
  /** Has the last word on new files that the checks have accepted. */
  accept?(candidate: Candidate): Promise<Acceptance>;
}

/** A draft, or why no check could be run at its commit. */
export type Drafting = { kind: "ready"; draft: Ratchet } | { kind: "refused"; problem: string };

/** Lets work move one way: each attempt is guarded and checked, then becomes the checkpoint or is set aside. */
export class Ratchet {
  /** Protected files that have been changed with the person's leave. */
  readonly unprotected = new Set<string>();

  private constructor(
    private readonly run: Run,
    private checker: Checker,
    private baseline: Baseline,
    /** The name of the ref that a draft moves in place of the run's branch. */
    private readonly draft?: string,
  ) {}

  static async start(run: Run, rules: Rules, { testsToCome = false } = {}): Promise<Ratchet> {
    const checker = new Checker(run, rules);
    const baseline = await takeBaseline(run, checker, { testsToCome });
    const ratchet = new Ratchet(run, checker, baseline);
    for (const path of (await retrace(run, checker, baseline)).unprotected) ratchet.unprotected.add(path);
    await ratchet.allowOldFailures();
    return ratchet;
  }

  /** A draft that starts at any commit, under any rules. */
  static async draftAt(run: Run, name: string, rules: Rules, checkpoint: Snapshot): Promise<Drafting> {
    const checker = new Checker(run, rules);
    const measure = await measureAt(run, `${name}/reach`, checkpoint.commit, rules);
    const { results, unprepared } = await checker.once(`${name}/checks`, checkpoint.commit, measure);
    const baseline = baselineAt(checkpoint, measure, results, rules.allowFailing);
    if (unprepared) return { kind: "refused", problem: unprepared };
    return { kind: "ready", draft: new Ratchet(run, checker, baseline, name) };
  }

  /**
   * A draft that starts here. Its checkpoints become the run's only through `moveTo`. It keeps what it learns of flaky
   * tests to itself, or drafts that run side by side could replay differently.
   */
  fork(name: string): Ratchet {
    const checker = new Checker(this.run, this.rules).learnFrom(this.checker);
    return new Ratchet(this.run, checker, copyOf(this.baseline), name);
  }

  /** Moves this ratchet to where `other` stands: its checkpoint, its measure and its rules. */
  async moveTo(key: string, other: Ratchet): Promise<void> {
    const { checkpoint, results } = other;
    this.checker = other.checker;
    this.baseline.testChanges = other.baseline.testChanges;
    await this.advance(key, { ...checkpoint, unprotected: [...other.unprotected] }, results);
    this.baseline = copyOf(other.baseline);
  }

  /** Moves to a commit of pawl's own making, whose code is that of `proven`, and protects every test that it holds. */
  async seal(key: string, sealed: Snapshot, proven: Ratchet = this): Promise<void> {
    const measure = await measureAgain(this.run, key, sealed.commit, this.rules, this.measure);
    this.baseline.testChanges = joinTestChanges(this.baseline.testChanges, proven.baseline.testChanges);
    await this.advance(key, { ...sealed, unprotected: [...proven.unprotected] }, proven.results);
    this.checker.learnFrom(proven.checker);
    this.baseline = { ...this.baseline, measure, baselines: [proven.results], oldCode: this.checkpoint };
  }

  /** Runs the checks afresh on the checkpoint, or on another commit, and holds them against its results. */
  recheck(key: string, commit = this.checkpoint.commit): Promise<Checked> {
    const at = commit === this.checkpoint.commit ? this.checkpoint : { commit, tree: commit };
    return new CheckRuns(this.checker, key, this.baseline).untilSure(at, (results) =>
      regressions(this.results, results, this.rules.allowFailing),
    );
  }

  /** Runs the checks on a commit up to so many times. Resolves to those that fail, the first time that any does. */
  failingWithin(key: string, commit: string, times: number): Promise<CheckResult[]> {
    return this.checker.failingWithin(key, commit, this.measure, times);
  }

  get rules(): Rules {
    return this.checker.rules;
  }

  get checkpoint(): Snapshot {
    return this.baseline.checkpoint;
  }

  get results(): CheckResult[] {
    return this.baseline.results;
  }

  get standing(): Standing {
    return standingOf(this.results, this.rules.allowFailing);
  }

  get measure(): Measure {
    return this.baseline.measure;
  }

  /** What fails now and failed before the work too, and whether nothing else does. */
  get oldFailures(): { names: string[]; areAll: boolean } {
    return oldFailures(this.baseline);
  }

  /** Whether any test that the kept work adds fails on the old code. Nothing, where it adds none. */
  get doNewTestsFailBefore(): boolean | undefined {
    return this.baseline.doNewTestsFailBefore;
  }

  /** The checks that do not hold at the checkpoint, or among `results`. */
  failing(results = this.results): CheckResult[] {
    return results.filter((result) => !holds(result, this.rules.allowFailing));
  }

  unprotect(globs: string[]): void {
    this.baseline.measure = { ...this.measure, unprotect: [...new Set([...this.measure.unprotect, ...globs])] };
  }

  /** Makes tests that were written before the work such that no ruling can change them. */
  lock(writtenFirst: string[]): void {
    this.baseline.measure = { ...this.measure, writtenFirst };
  }

  /** As `run.build`, on files that lack the holdout's own. */
  build<Facts extends object>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    from: Snapshot,
    message: string,
  ): Promise<Delivery> {
    const { run } = this;
    return buildWithout(run, key, { from, paths: this.measure.hidden }, (at) =>
      run.build(key, role, facts, at, message),
    );
  }

  /** Guards and checks the work, then keeps it or sets it aside. `label` tells it from others that are under way. */
  async attempt(key: string, work: Work, label?: string, purpose: Purpose = {}): Promise<Attempt> {
    const { objective = this.run.objective, asksLeave = false, accept } = purpose;
    const guarded = await guardWork(this.run, key, work, this.baseline, this.rules.format);
    const authority: Authority = this.rules.referee === false ? { kind: "none" } : { kind: "referee", objective };
    return this.decide(key, guarded, authority, { label, asksLeave, accept });
  }

  /** As `attempt`, for a merge with the work of `draft`, whose changes to the measure have been ruled on there. */
  async combine(key: string, merge: Snapshot, draft: Ratchet): Promise<Attempt> {
    const guarded = await guardWork(this.run, key, { ...merge, changed: [], dropped: [] }, this.baseline);
    const testChanges = joinTestChanges(this.baseline.testChanges, draft.baseline.testChanges);
    const attempt = await this.decide(key, guarded, { kind: "ruled" }, { asksLeave: false });
    this.baseline.testChanges = testChanges;
    return attempt;
  }

  /** Keeps a commit, by default the checkpoint, under a ref that is named after `key`, or `name`. Resolves to the ref. */
  setAside(key: string, commit = this.checkpoint.commit, name = key): Promise<string> {
    return this.run.step(`${key}/set-aside`, setAsideTask, { commit, name: refName(this.run, name) });
  }

  /** Makes new tests part of the measure, if they fail as tests of unbuilt work must. Otherwise says what is wrong. */
  async adoptTests(key: string, work: Work): Promise<string | undefined> {
    const adoption = await examineNewTests(this.run, this.checker, this.baseline, key, work);
    if (adoption.kind === "flawed") return adoption.problem;
    const { tests, results, measure } = adoption;
    this.baseline.measure = measure;
    this.baseline.baselines.push(results);
    await this.advance(key, tests, results);
    this.baseline.oldCode = this.checkpoint;
    return undefined;
  }

  /** Nothing else of its result leaves this method, so that no prompt can come to hold it. */
  passesUnseen(key: string, check: Check, commit = this.checkpoint.commit): Promise<boolean> {
    return this.checker.passesUnseen(key, commit, this.measure, check);
  }

  private async decide(
    key: string,
    guarded: Guarded,
    authority: Authority,
    { label, asksLeave, accept }: Pick<Purpose, "accept"> & { label?: string; asksLeave: boolean },
  ): Promise<Attempt> {
    const { run, checkpoint, standing: before } = this;
    // Failing checks are run again even on the same files, in case they failed by chance.
    const checked: Examined =
      guarded.tree === checkpoint.tree && before.holds
        ? { attempt: guarded, results: this.results, faults: [], broke: [], flaky: [], rulings: [], excused: [] }
        : await new Examination(run, this.checker, this.baseline, key, guarded, authority).verdict();
    const examined = accept ? await putTo(accept, checked, checkpoint, [...this.unprotected]) : checked;

    const attempt = attemptOf(examined, checkpoint);
    const ref = attempt.verdict === "rolled-back" ? await this.setAside(key, attempt.commit) : undefined;
    const isDraft = this.draft !== undefined;
    run.report(key, { ...reportOfAttempt(attempt, examined, this.baseline, asksLeave), label, isDraft, ref });
    if (attempt.broke.length === 0) await this.keep(key, examined);
    return attempt;
  }

  private async keep(key: string, examined: Examined): Promise<void> {
    const { attempt, results, rulings, doNewTestsFailBefore } = examined;
    const { baseline } = this;
    // What has been allowed, or has moved, is protected from now on as it stands.
    if (rulings.some(({ action }) => action === "allow") || attempt.changes.some(({ movedFrom }) => movedFrom)) {
      baseline.measure = await measureAgain(this.run, key, attempt.commit, this.rules, this.measure);
    }
    Object.assign(baseline, afterKeeping(baseline, examined));
    if (doNewTestsFailBefore === false) {
      this.run.tell(`${key}/new-tests`, "warning", "None of this round's new tests fails on the old code.");
    }
    await this.advance(key, attempt, results);
  }

  private async allowOldFailures(): Promise<void> {
    const names = failuresLetOff(this.baseline, this.rules);
    if (names.length === 0) return;
    const allowFailing = [...this.rules.allowFailing, ...names];
    this.checker = new Checker(this.run, { ...this.rules, allowFailing }).learnFrom(this.checker);
    this.baseline.allowFailing = allowFailing;
    this.run.tell("old-failures", "info", `These failed before the work, and may go on failing: ${listSome(names)}`);
    await this.advance("old-failures", { ...this.checkpoint, unprotected: [] }, this.results);
  }

  private async advance(key: string, to: Snapshot & { unprotected: string[] }, results: CheckResult[]): Promise<void> {
    const { run, draft } = this;
    const { commit, tree, unprotected } = to;
    if (commit !== this.checkpoint.commit) {
      if (draft) await run.step(`${key}/keep`, setAsideTask, { commit, name: refName(run, draft) });
      else await run.step(`${key}/keep`, keepTask, { commit });
    }
    for (const path of unprotected) this.unprotected.add(path);
    this.baseline.checkpoint = { commit, tree };
    this.baseline.results = results;
    const { checks, allowFailing } = this.rules;
    const checkedBy = { checks, allowFailing, reachedCommands: this.measure.reach.commands };
    if (!draft)
      run.report(key, {
        type: "checkpoint",
        commit,
        standing: this.standing,
        checkedBy,
        testChanges: this.baseline.testChanges,
      });
  }
}

/** A restart uses the same keys again, and must not move the refs that they made before it. */
function refName({ restart }: Run, key: string): string {
  return uniqueName(scopedKey(restart, key));
}
