import type { Run } from "../../api.ts";
import type { Evidence, Pair } from "../../evidence/gate.ts";
import { fewestPairs } from "../../evidence/gate-power.ts";
import type { Version } from "../../skills/examine.ts";
import type { ReadyEval } from "../../skills/fixtures.ts";
import { withRounds } from "../../skills/learning.ts";
import type { Learning, Round } from "../../skills/learning-text.ts";
import type { Candidate } from "../../skills/store.ts";
import type { Measurement } from "./comparison.ts";
import type { Job } from "./job.ts";
import { Lab } from "./lab.ts";
import { type Plan, planOf } from "./plan.ts";
import { type Findings, recordTask } from "./tasks.ts";

/** A draft that is at the gate, or has been. */
export interface Finalist {
  id: string;
  /** Each with the evidence as it stood after it. */
  pairs: (Pair & Pick<Evidence, "forGain">)[];
  evidence: Evidence;
}

/** What a run knows of its skill so far. */
export class Study {
  readonly plan: Plan;
  readonly lab: Lab;
  /** The skill as it stands, and the same with the edits of `pile`, which have passed the screen. */
  incumbent: Version;
  draft: Version;
  pile: Round[] = [];
  /** This run's lines in the journal. */
  readonly rounds: Round[] = [];
  readonly finalists: Finalist[] = [];
  readonly candidates: Candidate[] = [];
  readonly adopted: Candidate[] = [];
  measurement: Measurement | null = null;
  /** What the person edited while a proven candidate was being tested. */
  edited: string[] = [];
  /** The person's words to the improver. */
  readonly notes: string[];
  private recorded = "[]";

  constructor(
    readonly run: Run,
    readonly job: Job,
    readonly found: Findings,
  ) {
    this.plan = planOf(job, found.evals, run.limits.maxRounds);
    this.lab = new Lab(run, job, found, this.plan.maxTrials);
    this.incumbent = found.version;
    this.draft = found.version;
    this.notes = found.remarks ? [found.remarks] : [];
  }

  get learningEvals(): ReadyEval[] {
    return this.plan.learning.filter((one) => this.lab.canGrade(one));
  }

  get heldOutEvals(): ReadyEval[] {
    return this.plan.heldOut.filter((one) => this.lab.canGrade(one));
  }

  get learning(): Learning {
    return withRounds(this.found.learning, this.rounds);
  }

  /** Whether a finalist could still be proven after these trials. Once one has had its full chance, a fair one will do. */
  canSpare(trials: number): boolean {
    const { gatePairs, finalists } = this.plan;
    const pairs = this.candidates.length === 0 ? gatePairs : Math.min(gatePairs, 2 * fewestPairs(finalists));
    return this.lab.trialsLeft - trials >= 2 * Math.max(pairs, 1);
  }

  note(round: Pick<Round, "round" | "tried" | "verdict" | "evidence"> & Partial<Round>): Round {
    const line = { run: this.run.id, withSkill: "", withoutSkill: "", edit: "", candidate: "", ...round };
    this.rounds.push(line);
    return line;
  }

  /** Brings the skill's journal up to date. */
  async record(key: string): Promise<void> {
    const { job, rounds, incumbent } = this;
    if (JSON.stringify(rounds) === this.recorded) return;
    this.recorded = JSON.stringify(rounds);
    await this.run.step(key, recordTask, { skill: job.skill, rounds, version: incumbent.id });
  }
}
