import type { Run } from "../../api.ts";
import type { Chance } from "../../evidence/chance.ts";
import type { Pair } from "../../evidence/gate.ts";
import type { Examination, Version } from "../../skills/examine.ts";
import type { ReadyEval } from "../../skills/fixtures.ts";
import { type Grade, grade } from "./grader.ts";
import type { Job } from "./job.ts";
import { type Performance, perform } from "./trial.ts";

/** One eval, to be run once in one arm. */
interface Order {
  task: ReadyEval;
  /** None in the arm without the skill. */
  version: Version | null;
}

export interface Trial extends Order, Performance, Grade {
  number: number;
}

/** Runs trials, never more than the budget has, and remembers them. */
export class Lab {
  /** By number, so that a replay, in which they finish in another order, adds them up alike. */
  private readonly slots: (Trial | undefined)[] = [];

  constructor(
    private readonly run: Run,
    private readonly job: Job,
    private readonly found: Examination,
    private readonly maxTrials: number,
  ) {}

  get trials(): Trial[] {
    return this.slots.filter((trial) => trial !== undefined);
  }

  get trialsLeft(): number {
    return this.maxTrials - this.slots.length;
  }

  /** A version's trials, of these evals or of all. */
  trialsOf(version: Version | null, evals?: readonly ReadyEval[]): Trial[] {
    return this.trials.filter((trial) => trial.version?.id === version?.id && (evals?.includes(trial.task) ?? true));
  }

  /** Not once its check has broken twice and never run. */
  canGrade(task: ReadyEval): boolean {
    const trials = this.slots.filter((trial) => trial?.task === task);
    return (
      trials.some((trial) => trial?.score !== null) || trials.filter((trial) => trial?.fault?.by === "check").length < 2
    );
  }

  runEach(tasks: readonly ReadyEval[], ...versions: Version[]): Promise<Trial[]> {
    return this.runAll(tasks.flatMap((task) => versions.map((version) => ({ task, version }))));
  }

  /** Runs each task fresh on both sides. Chance says which side starts. */
  async runPairs(
    tasks: readonly ReadyEval[],
    incumbent: Version | null,
    candidate: Version,
    chance: Chance,
  ): Promise<Pair[]> {
    const orders = tasks.flatMap((task) =>
      (chance() < 0.5 ? [incumbent, candidate] : [candidate, incumbent]).map((version) => ({ task, version })),
    );
    const trials = await this.runAll(orders);
    return tasks.map(({ id }, index) => {
      const scoreOf = (side: Version | null): number | null =>
        trials.slice(2 * index, 2 * index + 2).find(({ version }) => version === side)?.score ?? null;
      return { task: id, incumbent: scoreOf(incumbent), candidate: scoreOf(candidate) };
    });
  }

  /** Runs the orders at once. One that an outage took gets a second try, which spares the other half of its pair. */
  private async runAll(orders: readonly Order[]): Promise<Trial[]> {
    const first = await this.runOnce(orders);
    const lost = first.filter(({ fault }) => fault?.by === "outage").slice(0, this.trialsLeft);
    const again = await this.runOnce(lost);
    return first.map((trial) => again[lost.indexOf(trial)] ?? trial);
  }

  private runOnce(orders: readonly Order[]): Promise<Trial[]> {
    if (orders.length > this.trialsLeft) throw new Error(`${orders.length} trials would go past the budget.`);
    return this.run.together(orders.map((order) => this.runTrial(order, this.slots.push(undefined))));
  }

  private async runTrial({ task, version }: Order, number: number): Promise<Trial> {
    // A key shows in the paths that the grader is given, so it must not tell the arm.
    const key = `trial/${number}`;
    const performance = await perform(this.run, key, { task, version }, this.job.skill, this.found);
    const trial = {
      task,
      version,
      number,
      ...performance,
      ...(await grade(this.run, `${key}/grade`, task, performance)),
    };
    this.slots[number - 1] = trial;
    return trial;
  }
}
