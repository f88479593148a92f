import type { Run } from "../../api.ts";
import type { Chance } from "../../judging/chance.ts";
import type { Pair } from "../../judging/gate.ts";
import type { TrialBudget } from "./budget.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import { type Grade, grade, marksOf } from "./grader.ts";
import type { ExaminedSkill, SkillVersion } from "./source/examine.ts";
import type { Skill } from "./source/skill.ts";
import { runTrialCall, type TrialResult, type TrialSpec } from "./trial.ts";

export interface Trial extends TrialSpec, TrialResult, Grade {
  number: number;
}

/** An eval whose check has broken this often, and never run, is left out. */
const MAX_BROKEN_CHECKS = 2;

/** Runs trials, never more than the budget has, and remembers them. */
export class Lab {
  private started = 0;
  private readonly finished: Trial[] = [];
  /** By the version's id, which the arm without the skill lacks, and then by eval. */
  private readonly byArm = new Map<string | undefined, Map<ReadyEval, Trial[]>>();
  private readonly graded = new Set<ReadyEval>();
  private readonly brokenChecks = new Map<ReadyEval, number>();
  private readonly scores = new Set<number>();

  constructor(
    private readonly run: Run,
    private readonly skill: Skill,
    private readonly examination: ExaminedSkill,
    private readonly maxTrials: number,
    private readonly budget: TrialBudget,
  ) {}

  get trials(): readonly Trial[] {
    return this.finished;
  }

  get trialsLeft(): number {
    return this.trialsLeftAfter(0);
  }

  /** What every limit leaves after so many edits, even if the last pair is as dear as any trial so far. */
  trialsLeftAfter(edits: number): number {
    const affordable = Math.floor(this.budget.trialsAfter(edits) - 2 * (this.budget.dearest - 1));
    return Math.max(Math.min(this.maxTrials - this.started, affordable), 0);
  }

  /** As many pairs as fill the slots. */
  get pairsAtOnce(): number {
    return Math.ceil(this.run.limits.concurrency / 2);
  }

  /** How many marks can fall apart in a score of this eval. One, where trials have only ever passed or failed whole. */
  marksOf(theEval: ReadyEval): number {
    const { scores } = this;
    return scores.size === 2 && scores.has(0) && scores.has(1) ? 1 : marksOf(theEval);
  }

  /** The ids of those that have had a trial. */
  get versions(): string[] {
    return [...this.byArm.keys()].filter((id) => id !== undefined);
  }

  /** A version's trials, of these evals or of all, oldest first. */
  trialsOf(version: SkillVersion | null, evals: readonly ReadyEval[] = this.examination.evals): Trial[] {
    const arm = this.byArm.get(version?.id);
    return evals.flatMap((one) => arm?.get(one) ?? []).sort((one, other) => one.number - other.number);
  }

  canGrade(theEval: ReadyEval): boolean {
    return this.graded.has(theEval) || (this.brokenChecks.get(theEval) ?? 0) < MAX_BROKEN_CHECKS;
  }

  runEach(evals: readonly ReadyEval[], ...versions: (SkillVersion | null)[]): Promise<Trial[]> {
    return this.runAll(evals.flatMap((one) => versions.map((version) => ({ eval: one, version }))));
  }

  /** Runs each eval fresh on both sides, as far as the budget goes. Chance says which side starts. */
  async runPairs(
    evals: readonly ReadyEval[],
    incumbent: SkillVersion | null,
    candidate: SkillVersion,
    chance: Chance,
  ): Promise<Pair[]> {
    const specs = evals.flatMap((one) =>
      (chance() < 0.5 ? [incumbent, candidate] : [candidate, incumbent]).map((version) => ({ eval: one, version })),
    );
    const marks = evals.map((one) => this.marksOf(one));
    const trials = await this.runAll(specs);
    return evals.slice(0, trials.length / 2).map(({ id }, index) => {
      const scoreOf = (side: SkillVersion | null): number | null =>
        trials.slice(2 * index, 2 * index + 2).find(({ version }) => version === side)?.score ?? null;
      return { task: id, incumbent: scoreOf(incumbent), candidate: scoreOf(candidate), marks: marks[index] };
    });
  }

  /** One that an outage took gets a second try, which spares the other half of its pair. */
  private async runAll(specs: readonly TrialSpec[]): Promise<Trial[]> {
    const first = await this.runInBatches(specs);
    const lost = first.filter(({ fault }) => fault?.by === "outage");
    const secondTries = new Map((await this.runInBatches(lost)).map((again, index) => [lost[index], again]));
    return first.map((trial) => secondTries.get(trial) ?? trial);
  }

  /** The price is looked at again after each batch, so that no limit cuts one short. What does not fit is not run. */
  private async runInBatches(specs: readonly TrialSpec[]): Promise<Trial[]> {
    const trials: Trial[] = [];
    while (trials.length < specs.length) {
      const batch = specs.slice(trials.length, trials.length + this.batchSize(specs.length - trials.length));
      if (batch.length === 0) break;
      const paidFor = (done: Trial[]): number => done.filter(({ fault }) => fault?.by !== "outage").length;
      trials.push(...(await this.budget.pay("trial", () => this.runAtOnce(batch), paidFor)));
    }
    return trials;
  }

  /** It parts no pair. */
  private batchSize(wanted: number): number {
    const slots = 2 * this.pairsAtOnce;
    const safe = this.budget.trialsAfter(0) / this.budget.dearest;
    const prudent = this.budget.knowsPrice ? Math.max(Math.min(safe, slots), safe / 2) : slots;
    const most = Math.min(prudent, this.trialsLeft);
    return wanted <= most ? wanted : 2 * Math.floor(most / 2);
  }

  private async runAtOnce(specs: readonly TrialSpec[]): Promise<Trial[]> {
    const running = specs.map((spec) => this.runTrial(spec, ++this.started));
    // As they were ordered, since a replay finishes them in another order. They count even if another ends the run.
    for (const ending of await Promise.allSettled(running)) if (ending.status === "fulfilled") this.keep(ending.value);
    return Promise.all(running);
  }

  private async runTrial(spec: TrialSpec, number: number): Promise<Trial> {
    // A key shows in the paths that the grader is given, so it must not tell the arm.
    const key = `trial/${number}`;
    const result = await runTrialCall(this.run, key, spec, this.skill, this.examination);
    const marked = await grade(this.run, `${key}/grade`, spec.eval, result);
    const { id, name } = spec.eval;
    const arm = this.armOf(spec.version);
    this.run.report(key, { type: "trial", eval: { id, name }, arm, fault: result.fault?.reason, ...marked });
    return { eval: spec.eval, version: spec.version, number, ...result, ...marked };
  }

  private armOf(version: SkillVersion | null): string {
    if (!version) return "without the skill";
    return version.id === this.examination.version.id ? "with the skill" : `candidate ${version.id}`;
  }

  private keep(trial: Trial): void {
    this.finished.push(trial);
    const arm = this.byArm.get(trial.version?.id) ?? new Map<ReadyEval, Trial[]>();
    this.byArm.set(trial.version?.id, arm);
    const own = arm.get(trial.eval) ?? [];
    own.push(trial);
    arm.set(trial.eval, own);
    if (trial.score !== null) this.graded.add(trial.eval);
    if (trial.score !== null && marksOf(trial.eval) > 1) this.scores.add(trial.score);
    this.budget.note(trial);
    if (trial.fault?.by === "check") this.brokenChecks.set(trial.eval, (this.brokenChecks.get(trial.eval) ?? 0) + 1);
  }
}
