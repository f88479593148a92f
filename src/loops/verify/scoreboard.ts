import type { Outcome, Run } from "../../api.ts";
import { openCases } from "../../judging/ledger.ts";
import { publishFindings, tellFindings } from "../../judging/publication.ts";
import { isAtLeast } from "../../ratchet/finding.ts";
import { listSome, markdownTable } from "../../system/text.ts";
import type { ScoredVersion, Standard } from "./assessor.ts";
import type { VerifyFields, VerifyScoresFile } from "./result.ts";

/** `close` is too near the best for a noisy scorer to tell them apart: work goes on from it, but it is no result. */
type Placing = "best" | "close" | "worse";

const ROUNDS_TO_PLATEAU = 3;
const NOISE_POINTS = 5;

/** Every scored round, and the best version among them. */
export class Scoreboard {
  best: ScoredVersion | undefined;
  private roundsWithoutGain = 0;

  constructor(
    private readonly run: Run,
    private readonly standard: Standard,
    /** At first, those from before a restart. */
    private readonly rounds: VerifyScoresFile["rounds"],
  ) {
    const nothing = { scores: [], criteria: [], vetoes: [], findings: [], skipped: [] };
    run.fields = { score: null, target: standard.target, ...nothing } satisfies VerifyFields;
  }

  get plateau(): Outcome | undefined {
    if (!this.best || this.roundsWithoutGain < ROUNDS_TO_PLATEAU) return undefined;
    const { score, vetoes } = this.best;
    const besides = vetoes.length > 0 ? `, and ${listSome(vetoes, 3)}` : "";
    const reason = `${ROUNDS_TO_PLATEAU} rounds in a row brought no gain. The best version scores ${score} against a target of ${this.standard.target}${besides}.`;
    return { status: "stalled", reason };
  }

  startAfresh(): void {
    this.roundsWithoutGain = 0;
  }

  placingOf(version: ScoredVersion): Placing {
    if (!this.best || compare(version, this.best) >= 0) return "best";
    return compare({ ...version, score: version.score + NOISE_POINTS }, this.best) >= 0 ? "close" : "worse";
  }

  /** Tells the views of a round's version. `from` is the one that it was built from. */
  tell(key: string, version: ScoredVersion, from: ScoredVersion | undefined): void {
    const { run } = this;
    run.report(key, { type: "scored", commit: version.commit, score: version.score });
    tellFindings(run, key, from?.ledger ?? [], version.ledger);
    if (version.vetoes.length === 0) return;
    run.tell(`${key}/vetoes`, "bad", `Not done: ${listSome(version.vetoes, 3)}.`);
  }

  /** For when the run's branch has followed, so that the published score is always that of its commit. */
  record(round: number, version: ScoredVersion): void {
    const placing = this.placingOf(version);
    this.roundsWithoutGain = !this.best || compare(version, this.best) > 0 ? 0 : this.roundsWithoutGain + 1;
    const { commit, score, scorings, scoring, vetoes } = version;
    this.rounds.push({ round, commit, score, scorings, placing, vetoes, criteria: scoring.answers });
    this.best = placing === "best" ? version : (this.best ?? version);
    this.publish(this.best);
  }

  private publish(best: ScoredVersion): void {
    const { run, rounds } = this;
    const { rubric, target } = this.standard;
    const scores = rounds.map(({ score }) => score);
    run.fields = {
      score: best.score,
      scores,
      target,
      criteria: best.scoring.answers,
      vetoes: best.vetoes,
    } satisfies Partial<VerifyFields>;
    publishFindings(run, best.ledger, best.skipped);
    run.highlights.unshift(`Score: ${best.score} of 100, target ${target} (by round: ${scores.slice(-10).join(", ")})`);

    const rows = rubric.map(({ text, weight, required }, index) => {
      const { met = "no", evidence = "" } = best.scoring.answers[index] ?? {};
      return [text, `${weight}${required ? ", required" : ""}`, met, evidence];
    });
    const table = markdownTable(["Criterion", "Weight", "Met", "Evidence"], rows);
    run.details = `## Score: ${best.score} of 100\n\n${table}\n\n${run.details}`;

    const file: VerifyScoresFile = { target, rubric, rounds };
    run.save("scores.json", `${JSON.stringify({ version: 1, ...file }, null, 2)}\n`);
  }
}

/** Above 0 if `a` is the better. What pawl has measured outranks a veto, and a veto any score. */
function compare(a: ScoredVersion, b: ScoredVersion): number {
  const serious = ({ ledger }: ScoredVersion): number =>
    openCases(ledger).filter(({ severity }) => isAtLeast(severity, "major")).length;
  return (
    b.faults - a.faults ||
    Number(b.vetoes.length > 0) - Number(a.vetoes.length > 0) ||
    a.score - b.score ||
    serious(b) - serious(a)
  );
}
