import type { Run } from "../../api.ts";
import { fewestPairs } from "../../judging/gate-power.ts";
import type { Measurement } from "./comparison.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import type { SkillInput } from "./input.ts";
import { Lab } from "./lab.ts";
import { Lineage } from "./lineage.ts";
import { Logbook } from "./logbook.ts";
import { planOf, type TrialPlan } from "./plan.ts";
import type { SkillFields } from "./result.ts";
import type { Subject } from "./tasks.ts";

/** The parts of one run, each of which keeps its own state. */
export class Study {
  readonly plan: TrialPlan;
  readonly lab: Lab;
  readonly lineage: Readonly<Lineage>;
  readonly logbook: Logbook;
  /** Set once, by `measure`. */
  measurement: Measurement | null = null;

  constructor(
    readonly run: Run,
    readonly input: SkillInput,
    readonly subject: Subject,
    /** The result before a restart. Its trials are spent, and are evidence no more. */
    readonly earlier: SkillFields,
  ) {
    this.plan = planOf(input, subject.evals, run.limits.maxRounds, earlier.trials);
    this.lab = new Lab(run, input.skill, subject, this.plan.maxTrials);
    this.lineage = new Lineage(subject.version, subject.own);
    this.logbook = new Logbook(run, input.skill, subject.learning);
  }

  get learningEvals(): ReadyEval[] {
    return this.plan.learning.filter((one) => this.lab.canGrade(one));
  }

  get heldOutEvals(): ReadyEval[] {
    return this.plan.heldOut.filter((one) => this.lab.canGrade(one));
  }

  /** Whether a finalist could still be proven after these trials. Once one has had its full chance, a fair one will do. */
  canSpare(trials: number): boolean {
    const { gatePairs, finalists } = this.plan;
    const pairs = this.lineage.finalists.length === 0 ? gatePairs : Math.min(gatePairs, 2 * fewestPairs(finalists));
    return this.lab.trialsLeft - trials >= 2 * Math.max(pairs, 1);
  }

  /** Brings learning.md up to date. */
  record(key: string): Promise<void> {
    return this.logbook.save(key, this.lineage.incumbent.id);
  }
}
