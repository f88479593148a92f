import { type Check, type CheckResult, lacksProgram, passes } from "../checks/check.ts";
import type { Measure } from "../checks/guard/measure.ts";
import { holds } from "../checks/standing.ts";
import { UnstableNames } from "../checks/unstable-names.ts";
import { type ChecksOutput, checksTask } from "../engine/checks-task.ts";
import type { Run } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import type { Rules } from "./rules.ts";

/** Runs the checks on commits, and remembers what it has learned of the project's tests. */
export class Checker {
  /** What has both failed and passed at a checkpoint. */
  readonly knownFlaky = new Set<string>();
  private names = new UnstableNames();

  constructor(
    private readonly run: Run,
    readonly rules: Rules,
  ) {}

  /** Takes on what another has learned. */
  learnFrom(other: Checker): this {
    for (const subject of other.knownFlaky) this.knownFlaky.add(subject);
    this.names = other.names;
    return this;
  }

  /** From two runs of one commit. */
  learnNames(first: CheckResult[], second: CheckResult[]): void {
    this.names = this.names.learn(first, second);
  }

  withStableNames(results: CheckResult[]): CheckResult[] {
    return this.names.applyTo(results);
  }

  /** With a holdout, it runs that in place of the checks. */
  async once(key: string, commit: string, { reach }: Measure, holdout?: Check): Promise<ChecksOutput> {
    const checks = holdout ? [holdout] : this.rules.checks;
    if (checks.length === 0) return { results: [], unprepared: null };
    const input = { commit, checks, reachedCommands: reach.commands, isHoldout: holdout && true };
    const output = await this.run.step(key, checksTask, input);
    return { ...output, results: this.withStableNames(output.results) };
  }

  async failingWithin(key: string, commit: string, measure: Measure, times: number): Promise<CheckResult[]> {
    for (let time = 1; time <= times; time++) {
      const { results } = await this.once(`${key}/${time}`, commit, measure);
      const failing = results.filter((result) => !holds(result, this.rules.allowFailing));
      if (failing.length > 0) return failing;
    }
    return [];
  }

  async passesUnseen(key: string, commit: string, measure: Measure, holdout: Check): Promise<boolean> {
    const [result] = (await this.once(key, commit, measure, holdout)).results;
    if (result && lacksProgram(result)) {
      throw new PawlError("surroundings", `The holdout runs a program that does not exist: ${oneLine(result.excerpt)}`);
    }
    return result !== undefined && passes(result);
  }
}
