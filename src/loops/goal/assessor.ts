import type { Attempt, Ratchet, Run } from "../../api.ts";
import type { Untried } from "../../app/untried.ts";
import { describeFailure } from "../../checks/describe.ts";
import { standingOf } from "../../checks/standing.ts";
import { judge } from "../../judging/judge.ts";
import { listSome, oneLine } from "../../system/text.ts";
import type { Tryout } from "./tryout.ts";

const HOLDOUT_FAILED =
  "A holdout check, which is hidden from you, failed. Look for cases of the objective that the work does not cover.";
const NOTHING_BUILT =
  "Nothing has been built. That the checks hold on the files as they were does not meet the objective.";
const MAX_HIGHLIGHTS = 5;

/** It only asks for more runs of the checks, and they decide. */
const OF_FLAKINESS =
  /\b(de-?)?flak(e|y|iness)|intermittent|non-?deterministic|\b(sometimes|randomly|occasionally|often|unreliable|unstable)\b.{0,30}\b(fail|test)|\b(fail|pass|green|test).{0,40}\b(sometimes|random|occasional|now and then|every (time|run|other)|reliabl|unreliabl|unstable|consistently|(one|1)( run| time)? (in|out of)|of (the )?(time|runs))/i;
/** A test that fails one time in five gets through this many runs one time in a hundred. */
const RUNS_TO_PROVE_STEADY = 20;

/** Finds what stands between the checkpoint and the objective. */
export class Assessor {
  /** As last found. */
  missing: string[] = [];
  /** The same files are never judged twice: asking until the answer changes is not verifying. */
  private missingByTree = new Map<string, string[]>();
  private mustBeSteady: boolean;
  /** Only while nothing shows that there is work to do can the person's own files be what they asked for. */
  private mayBeMetAlready: boolean;

  constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
    private readonly hasJudge: boolean,
    private readonly tryout?: Tryout,
  ) {
    this.mustBeSteady = OF_FLAKINESS.test(run.objective);
    this.mayBeMetAlready = hasJudge && ratchet.standing.holds && !this.mustBeSteady && !run.restart;
  }

  /** What the tester could not try of the checkpoint. */
  get untried(): Untried[] {
    return this.tryout?.untried ?? [];
  }

  /** For a draft. The two share their verdicts, and each has its own findings. */
  fork(draft: Ratchet): Assessor {
    const { run, hasJudge, tryout, missingByTree, mustBeSteady, mayBeMetAlready } = this;
    const assessor = new Assessor(run, draft, hasJudge, tryout?.fork(draft));
    return Object.assign(assessor, { missingByTree, mustBeSteady, mayBeMetAlready });
  }

  /** Takes on the findings of the draft that is kept. Without one, it shows its own again. */
  goOnFrom(other: Assessor = this): void {
    if (other.tryout) this.tryout?.goOnFrom(other.tryout);
    this.missing = other.missing;
    this.highlight();
  }

  /** Takes in what became of a round that began with the checks holding, or not. */
  note({ verdict, undone }: Attempt, wasHolding: boolean): void {
    if (verdict === "rolled-back" || undone.length > 0) this.mayBeMetAlready = false;
    // What the run is to make pass has passed by chance.
    if (verdict === "unchanged" && !wasHolding && this.ratchet.standing.holds) this.mustBeSteady = true;
  }

  /** Whether nothing is missing. */
  async isMet(key: string): Promise<boolean> {
    const { tree } = this.ratchet.checkpoint;
    this.missing = this.missingByTree.get(tree) ?? (await this.findMissing(key));
    this.missingByTree.set(tree, this.missing);
    this.highlight();
    return this.missing.length === 0;
  }

  private highlight(): void {
    this.run.highlights = [
      ...this.missing.slice(0, MAX_HIGHLIGHTS).map(highlightOf),
      ...(this.tryout?.highlights ?? []),
    ];
  }

  private async findMissing(key: string): Promise<string[]> {
    const { run, ratchet } = this;
    const unsteady = this.mustBeSteady && ratchet.standing.holds ? await this.unsteadiness(`${key}/steady`) : [];
    if (unsteady.length > 0) return unsteady;
    if (ratchet.checkpoint.tree === run.origin.base.tree && !this.mayBeMetAlready) return [NOTHING_BUILT];
    return this.tryout?.findMissing(key, () => this.judged(key)) ?? this.judged(key);
  }

  private async judged(key: string): Promise<string[]> {
    const { run, ratchet } = this;
    const missing = this.hasJudge ? await judge(run, key, ratchet) : [];
    if (missing.length > 0) return missing;

    const { holdout } = ratchet.rules;
    if (!holdout || (await ratchet.passesUnseen(`${key}/holdout`, holdout))) return [];
    run.tell(`${key}/holdout`, "warning", "The holdout failed.");
    return [HOLDOUT_FAILED];
  }

  private async unsteadiness(key: string): Promise<string[]> {
    const { run, ratchet } = this;
    const failing = await ratchet.failingWithin(key, ratchet.checkpoint.commit, RUNS_TO_PROVE_STEADY);
    const names = listSome(standingOf(failing, ratchet.rules.allowFailing).failures);
    const text = `Still flaky, and has to pass ${RUNS_TO_PROVE_STEADY} times in a row: ${names}.`;
    if (failing.length > 0) run.tell(key, "bad", text);
    else if (ratchet.results.length > 0)
      run.tell(key, "good", `The checks held ${RUNS_TO_PROVE_STEADY} times in a row.`);
    return failing.slice(0, 1).map((result) => `${text} ${describeFailure(result, 400)}`);
  }
}

/** Without it, a run could end with all its checks holding and no word of why it is not done. */
function highlightOf(missing: string): string {
  return missing === HOLDOUT_FAILED
    ? "The holdout failed when it last ran."
    : `Last found missing: ${oneLine(missing, 300)}`;
}
