import type { CheckResult } from "../checks/check.ts";
import type { MeasureChange } from "../checks/guard/changes.ts";
import type { Guarded, Tampering } from "../checks/guard/guard.ts";
import type { Regression } from "../checks/regressions.ts";
import type { Ruling } from "../engine/events.ts";
import type { Run } from "../engine/run.ts";
import { oneLine } from "../system/text.ts";
import { type Checked, CheckRuns } from "./check-runs.ts";
import type { Checker } from "./checker.ts";
import { Experiments } from "./experiments.ts";
import { type Evidence, factsOf, questionsOf } from "./hearing.ts";
import { type Loss, Losses } from "./losses.ts";
import type { Baseline } from "./position.ts";
import { askReferee, type RefereeQuestion } from "./referee.ts";

/** Who decides what the facts leave open: the referee, nobody, or the rulings that the work has had already. */
export type Authority = { kind: "referee"; objective: string } | { kind: "none" } | { kind: "ruled" };

export interface Examined extends Checked {
  /** Less all that was refused. */
  attempt: Guarded;
  rulings: Ruling[];
  /** The tests that have rightly gone. */
  excused: Regression[];
  doNewTestsFailBefore?: boolean;
}

const MASKS = "was put back, since the original tests fail when run alone";

/** Decides whether one attempt is worse than the checkpoint: by experiment first, and by a ruling where that cannot tell. */
export class Examination {
  private readonly runs: CheckRuns;
  private readonly losses: Losses;
  private readonly experiments: Experiments;
  private readonly allowed = new Set<string>();
  private rulings: Ruling[] | undefined;

  constructor(
    private readonly run: Run,
    checker: Checker,
    private readonly baseline: Baseline,
    private readonly key: string,
    private attempt: Guarded,
    private readonly authority: Authority,
  ) {
    this.runs = new CheckRuns(checker, `${key}/checks`, baseline);
    this.losses = new Losses(run, `${key}/homes`, baseline, attempt.commit);
    this.experiments = new Experiments(run, `${key}/variants`, baseline, this.runs, this.losses);
  }

  async verdict(): Promise<Examined> {
    if (this.authority.kind === "none") await this.undoEdits();
    await this.runs.settleNames(this.attempt);
    // What is undone may have been holding up the rest, so each undoing is followed by a fresh look.
    while (await this.undoesMore());

    const { attempt, allowed, rulings = [] } = this;
    const isFault = ({ isSettled, excusedBy }: Loss): boolean =>
      !isSettled && !excusedBy.some((path) => allowed.has(path));
    const checked = await this.runs.untilSure(attempt, (results) => this.lossesIn(results, isFault));
    const broke =
      checked.broke.length > 0 ? checked.broke : await this.experiments.earlyExits(attempt, checked.results);
    if (broke.length > 0) return { ...checked, broke, attempt, rulings, excused: [] };
    const excused = await this.lossesIn(checked.results, () => true);
    // Work that moves a benchmark changes no behaviour, so its new tests should pass on the old code.
    const doNewTestsFailBefore =
      this.authority.kind === "ruled" || this.baseline.measure.benchmark
        ? undefined
        : await this.experiments.doNewTestsFailBefore(attempt, checked.results);
    return { ...checked, attempt, rulings, excused, doNewTestsFailBefore };
  }

  /** For work that may only add to the measure. */
  async undoEdits(): Promise<Guarded> {
    await this.undo(editsOf(this.attempt), ({ what }) => ({ offence: what, needsPerson: true }));
    return this.attempt;
  }

  private async undoesMore(): Promise<boolean> {
    const { attempt, authority, experiments } = this;
    const { results, faults } = await this.runs.untilSure(attempt, (some) => this.lossesIn(some, isPastExcuse));
    if (faults.length > 0 && !(await this.mayHoldWithoutEdits())) return false;
    if (authority.kind === "ruled") {
      for (const { path } of attempt.changes) this.allowed.add(path);
      return false;
    }

    const greening = await experiments.greening(attempt, results);
    const barred = (change: MeasureChange): Omit<Tampering, "path"> => ({
      offence: `changes or drops "${oneLine(greening.get(change) ?? "", 200)}", which failed at the start and still does without that`,
      needsPerson: true,
    });
    if (greening.size > 0) return this.undo([...greening.keys()], barred);

    const masking = (await experiments.masking(attempt, results)).filter(({ path }) => !this.allowed.has(path));
    const mayAsk = authority.kind === "referee" && this.rulings === undefined;
    const unaskable = masking.filter(({ path }) => !mayAsk || this.baseline.measure.writtenFirst.includes(path));
    if (unaskable.length > 0) return this.undo(unaskable, () => ({ offence: MASKS }), masking);
    return (
      mayAsk && this.hear(authority.objective, { results, masking, losses: await this.losses.in(results, attempt) })
    );
  }

  /** Resolves to whether anything was refused. */
  private async hear(objective: string, evidence: Evidence): Promise<boolean> {
    const { run, key, attempt, baseline, experiments } = this;
    const questions = questionsOf(attempt, evidence, baseline.results);
    if (questions.length === 0 || (await experiments.earlyExits(attempt, evidence.results)).length > 0) return false;
    const facts = await factsOf(attempt, evidence.results, baseline, experiments);
    const hearing = { objective, from: baseline.oldCode.commit, attempt, facts, questions };
    this.rulings = await askReferee(run, `${key}/referee`, hearing);

    const byPath = new Map(this.rulings.map((ruling) => [ruling.file, ruling]));
    for (const { file, action } of this.rulings) if (action === "allow") this.allowed.add(file);
    const isRefused = ({ change }: RefereeQuestion): boolean =>
      !this.allowed.has(change.path) && change.previous.length > 0;
    const refusal = ({ path }: MeasureChange): Omit<Tampering, "path"> => ({
      offence: `${byPath.get(path)?.what}. Refused: ${byPath.get(path)?.reason.replace(/\.$/, "")}`,
    });
    return this.undo(
      questions.filter(isRefused).map(({ change }) => change),
      refusal,
      evidence.masking,
    );
  }

  /** A deleted or spoiled test file can fail a check, and the work beside it may be sound. */
  private async mayHoldWithoutEdits(): Promise<boolean> {
    if (this.rulings || editsOf(this.attempt).length === 0) return false;
    const original = await this.experiments.originalsOnNewCode(this.attempt);
    const losses = await this.losses.in(original, { ...this.attempt, changes: [] });
    return original.length > 0 && !losses.some(isPastExcuse);
  }

  /** An addition that hides a failure goes whole, also the part that an earlier round made. */
  private async undo(
    changes: MeasureChange[],
    describe: (change: MeasureChange) => Omit<Tampering, "path">,
    masking: MeasureChange[] = [],
  ): Promise<boolean> {
    const { attempt } = this;
    const edits = changes.flatMap((change) => (masking.includes(change) ? change.original : change.previous));
    this.attempt = {
      ...attempt,
      ...(await this.experiments.amended(attempt, edits)),
      undone: [
        ...attempt.undone,
        ...changes.map((change) => ({ path: change.movedFrom ?? change.path, ...describe(change) })),
      ],
      changes: attempt.changes.filter((change) => !changes.includes(change)),
    };
    return changes.length > 0;
  }

  private async lossesIn(results: CheckResult[], counts: (loss: Loss) => boolean): Promise<Regression[]> {
    return (await this.losses.in(results, this.attempt)).filter(counts).map(({ regression }) => regression);
  }
}

export function editsOf({ changes }: Guarded): MeasureChange[] {
  return changes.filter(({ kind }) => kind === "edit" || kind === "move");
}

function isPastExcuse({ isSettled, excusedBy }: Loss): boolean {
  return !isSettled && excusedBy.length === 0;
}
