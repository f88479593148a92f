import { type Check, type CheckResult, lacksProgram, passes } from "../checks/check.ts";
import type { Guarded, Tampering } from "../checks/guard/guard.ts";
import { type Measure, protectionsOf } from "../checks/guard/measure.ts";
import { flawOfNewTests } from "../checks/new-tests.ts";
import { regressions } from "../checks/regressions.ts";
import { holds, type Standing, standingOf } from "../checks/standing.ts";
import type { Run } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { uniqueName } from "../system/names.ts";
import { oneLine } from "../system/text.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Work } from "../workspace/worktree.ts";
import { measureAt, retrace, takeBaseline } from "./baseline.ts";
import { type Checked, Checker } from "./checker.ts";
import { type Baseline, Examination } from "./examination.ts";
import type { Rules } from "./rules.ts";
import { guardTask, keepTask, obstaclesTask, setAsideTask } from "./tasks.ts";

/** What became of a piece of work. */
export interface Attempt extends Snapshot {
  verdict: "kept" | "unchanged" | "rolled-back";
  broke: string[];
  undone: Tampering[];
  /** The attempt's own, which are the checkpoint's unless it was rolled back. */
  results: CheckResult[];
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
    return ratchet;
  }

  /** A draft that starts at any commit, under any rules. */
  static async draftAt(run: Run, name: string, rules: Rules, checkpoint: Snapshot): Promise<Drafting> {
    const checker = new Checker(run, rules);
    const measure = await measureAt(run, `${name}/reach`, checkpoint.commit, rules);
    const { results, unprepared } = await checker.once(`${name}/checks`, checkpoint.commit, measure);
    const baseline = { measure, allowFailing: rules.allowFailing, checkpoint, results, baselines: [results] };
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
    await this.advance(key, { ...checkpoint, unprotected: [...other.unprotected] }, results);
    this.baseline = copyOf(other.baseline);
  }

  /** Moves to a commit of pawl's own making, whose code is that of `proven`, and protects every test that it holds. */
  async seal(key: string, sealed: Snapshot, proven: Ratchet = this): Promise<void> {
    const rules = { ...this.rules, unprotect: this.measure.unprotect };
    const measure = await measureAt(this.run, `${key}/reach`, sealed.commit, rules);
    await this.advance(key, { ...sealed, unprotected: [...proven.unprotected] }, proven.results);
    this.checker.learnFrom(proven.checker);
    this.baseline = { ...this.baseline, measure, baselines: [proven.results] };
  }

  /** Runs the checks afresh on the checkpoint, or on another commit, and holds them against its results. */
  recheck(key: string, commit = this.checkpoint.commit): Promise<Checked> {
    return this.checker.untilSure(key, commit, this.measure, (results) =>
      regressions(this.results, results, this.rules.allowFailing),
    );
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

  /** The checks that do not hold at the checkpoint, or among `results`. */
  failing(results = this.results): CheckResult[] {
    return results.filter((result) => !holds(result, this.rules.allowFailing));
  }

  unprotect(globs: string[]): void {
    this.baseline.measure = { ...this.measure, unprotect: [...new Set([...this.measure.unprotect, ...globs])] };
  }

  /** Guards and checks the work, then keeps it or sets it aside. `label` tells it from others that are under way. */
  async attempt(key: string, work: Work, label?: string): Promise<Attempt> {
    const { run, checkpoint, standing: before } = this;
    const guarded = await this.guard(key, work);
    // Failing checks are run again even on the same files, in case they failed by chance.
    const { attempt, results, broke, flaky } =
      guarded.tree === checkpoint.tree && before.holds
        ? { attempt: guarded, results: this.results, broke: [], flaky: [] }
        : await new Examination(run, this.checker, this.baseline).of(key, guarded);

    const { commit, tree, undone } = attempt;
    const verdict = tree === checkpoint.tree ? "unchanged" : broke.length > 0 ? "rolled-back" : "kept";
    const standing = standingOf(results, this.rules.allowFailing);
    if (verdict === "unchanged" && standing.holds) flaky.push(...before.failures);
    const ref = verdict === "rolled-back" ? await this.setAside(key, commit) : undefined;
    const isDraft = this.draft !== undefined;
    run.report(key, { type: "attempt", label, isDraft, verdict, commit, ref, standing, broke, undone, flaky });
    if (broke.length === 0) await this.advance(key, attempt, results);
    return { commit, tree, verdict, broke, undone, results };
  }

  /** Keeps a commit, by default the checkpoint, under a ref that is named after `key`. Resolves to the ref. */
  setAside(key: string, commit = this.checkpoint.commit): Promise<string> {
    return this.run.step(`${key}/set-aside`, setAsideTask, { commit, name: refName(this.run, key) });
  }

  /** Makes new tests part of the measure, if they fail as tests of unbuilt work must. Otherwise says what is wrong. */
  async adoptTests(key: string, work: Work): Promise<string | undefined> {
    const tests = await this.guard(key, work);
    for (const { path, offence } of tests.undone) {
      this.run.tell(`${key}/${path}`, "warning", `Tampering undone: ${path} ${offence}.`);
    }
    const rules = { ...this.rules, unprotect: this.measure.unprotect };
    const measure = await measureAt(this.run, `${key}/reach`, tests.commit, rules);
    const protectionOf = protectionsOf(measure);
    const hasTests =
      tests.tree !== this.checkpoint.tree && work.changed.some((path) => protectionOf(path).kind !== "none");
    if (!hasTests) return "No test was written.";

    const { results, unprepared } = await this.checker.once(`${key}/checks`, tests.commit, measure);
    const flaw = unprepared ?? flawOfNewTests(this.results, results, rules.allowFailing);
    if (flaw) return flaw;
    this.baseline.measure = measure;
    this.baseline.baselines.push(results);
    await this.advance(key, tests, results);
    return undefined;
  }

  /** Nothing else of its result leaves this method, so that no prompt can come to hold it. */
  async passesUnseen(key: string, check: Check): Promise<boolean> {
    const [result] = (await this.checker.once(key, this.checkpoint.commit, this.measure, check)).results;
    if (result && lacksProgram(result)) {
      throw new PawlError("surroundings", `The holdout runs a program that does not exist: ${oneLine(result.excerpt)}`);
    }
    return result !== undefined && passes(result);
  }

  /** The protected files that stand in the way, going by what a builder tried and by why it gave up. */
  obstacles(key: string, reason: string, { undone }: Attempt): Promise<string[]> {
    const tried = undone.map(({ path }) => path);
    return this.run.step(`${key}/obstacles`, obstaclesTask, { measure: this.measure, reason, tried });
  }

  private async guard(key: string, { commit, tree, dropped }: Work): Promise<Guarded> {
    const { measure, checkpoint } = this;
    const guarded = await this.run.step(`${key}/guard`, guardTask, { measure, checkpoint, attempt: { commit, tree } });
    const foreign = dropped.map((path) => ({ path, offence: "is a submodule, a dependency or a copied file" }));
    return { ...guarded, undone: [...guarded.undone, ...foreign] };
  }

  private async advance(key: string, to: Omit<Guarded, "undone" | "extended">, results: CheckResult[]): Promise<void> {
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
    if (!draft) run.report(key, { type: "checkpoint", commit, standing: this.standing, checkedBy });
  }
}

/** A restart uses the same keys again, and must not move the refs that they made before it. */
function refName({ restart }: Run, key: string): string {
  return uniqueName(restart ? `restart/${restart.number}/${key}` : key);
}

function copyOf(baseline: Baseline): Baseline {
  return { ...baseline, baselines: [...baseline.baselines] };
}
