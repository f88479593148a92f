import type { Run } from "../../api.ts";
import { fewestPairs, smallestProvableGain } from "../../judging/gate-power.ts";
import { mean } from "../../judging/interval.ts";
import { TrialBudget } from "./budget.ts";
import type { Measurement } from "./comparison.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import { passRateOf } from "./figures.ts";
import type { SkillInput } from "./input.ts";
import { Lab } from "./lab.ts";
import { Lineage } from "./lineage.ts";
import { planOf, type TrialPlan, trialLimitOf } from "./plan.ts";
import type { SkillFields } from "./result.ts";
import { RoundLog } from "./round-log.ts";
import type { Subject } from "./tasks.ts";

/** The parts of one run, each of which keeps its own state. */
export class Study {
  /** Made again once the price of a trial is known. */
  plan: TrialPlan;
  readonly trialLimit: number;
  readonly budget: TrialBudget;
  readonly lab: Lab;
  readonly lineage: Readonly<Lineage>;
  readonly roundLog: RoundLog;
  /** Set once, by `measure`. */
  measurement: Measurement | null = null;
  /** As it was forecast. */
  smallestGain: number | null = null;

  constructor(
    readonly run: Run,
    readonly input: SkillInput,
    readonly subject: Subject,
    /** The result before a restart. Its trials are spent, and are evidence no more. */
    readonly earlier: SkillFields,
  ) {
    this.trialLimit = trialLimitOf(input, earlier.trials);
    this.plan = planOf(input, subject.evals, run.limits.maxRounds, this.trialLimit);
    this.budget = new TrialBudget(run);
    this.lab = new Lab(run, input.skill, subject, this.trialLimit, this.budget);
    this.lineage = new Lineage(subject.version, subject.own);
    this.roundLog = new RoundLog(run, input.skill, subject.learning);
  }

  get learningEvals(): ReadyEval[] {
    return this.plan.learning.filter((one) => this.lab.canGrade(one));
  }

  get heldOutEvals(): ReadyEval[] {
    return this.plan.heldOut.filter((one) => this.lab.canGrade(one));
  }

  get improves(): boolean {
    return !this.input.onlyMeasures && !this.input.retest && this.plan.learning.length > 0;
  }

  /** In a typical score of those that will be compared. */
  get marks(): number {
    const evals = this.plan.gatePairs > 0 ? this.plan.heldOut : this.subject.evals;
    return Math.round(mean(evals.map((one) => this.lab.marksOf(one))));
  }

  /** The flag that would buy more trials. */
  get tightestFlag(): string {
    const isCounted = this.lab.trials.length + this.lab.trialsLeft >= this.trialLimit;
    return isCounted ? "--max-trials" : this.budget.tightestFlag;
  }

  /** Fits the plan to what the limits on money, tokens and time will buy. */
  replan(): void {
    const { run, input, subject, lab } = this;
    const trials = lab.trials.length + lab.trialsLeftAfter(Number(this.improves));
    this.plan = planOf(input, subject.evals, run.limits.maxRounds, trials);
  }

  /** The smallest gain that so many pairs can be expected to prove, from where the skill stands. */
  provableGain(maxPairs: number): number | null {
    const rate = passRateOf(this.lab.trialsOf(this.lineage.incumbent)) ?? undefined;
    return smallestProvableGain({ finalists: this.plan.finalists, maxPairs }, { rate, marks: this.marks });
  }

  /** Whether a finalist could still be proven after these. Once one has had its full chance, a fair one will do. */
  canSpare(trials: number, edits = 0): boolean {
    const { gatePairs, finalists } = this.plan;
    const pairs = this.lineage.finalists.length === 0 ? gatePairs : Math.min(gatePairs, 2 * fewestPairs(finalists));
    return this.lab.trialsLeftAfter(edits) - trials >= 2 * Math.max(pairs, 1);
  }
}
