import type { Run } from "../../api.ts";
import { afterRepros, type Case, facing, openCases } from "../../judging/ledger.ts";
import { tellFindings } from "../../judging/publication.ts";
import type { Repros } from "../../judging/repros.ts";
import { proofOf } from "../../ratchet/finding.ts";
import type { Backlog } from "./backlog.ts";
import { isOwn } from "./job/grader.ts";
import type { Round } from "./job/round.ts";

/** A fixed number, so that prompts do not grow with the requirements. */
const MAX_HANDED_ON = 8;

/** The findings of all requirements. A job works on a copy of those that concern it. */
export class Findings {
  private readonly cases: Map<string, Case>;

  constructor(
    private readonly run: Run,
    private readonly backlog: Backlog,
    earlier: readonly Case[],
  ) {
    this.cases = new Map(earlier.map((known) => [known.id, known]));
  }

  get all(): Case[] {
    return [...this.cases.values()];
  }

  /** Those that are about work which has landed. */
  get landed(): Case[] {
    return this.all.filter(({ scoring }) => this.backlog.isBuilt(scoring?.requirement ?? ""));
  }

  /** What earlier work has left open, the worst and then the latest, and what this requirement's own attempts have. */
  concerning(id: string): Case[] {
    const handedOn = openCases(this.landed.toReversed()).slice(0, MAX_HANDED_ON);
    return [...handedOn, ...this.all.filter((known) => isOwn(known, id))];
  }

  /** Takes in a job's own findings, and returns its ledger with the run's ids for the new ones. */
  record(key: string, ledger: readonly Case[], { requirement, number, commit }: Round): Case[] {
    const before = this.all;
    const recorded = ledger.map((known) => {
      if (!isOwn(known, requirement)) return known;
      const id = known.scoring ? known.id : `F${this.cases.size + 1}`;
      const isAsFound = this.cases.get(id)?.quote === known.quote;
      const own = { ...known, id, scoring: isAsFound ? known.scoring : { requirement, round: number, commit } };
      this.cases.set(id, own);
      return own;
    });
    this.tell(key, before);
    return recorded;
  }

  /** What a job has done to the findings of others counts once its work has landed. */
  land(key: string, ledger: readonly Case[]): void {
    const before = this.all;
    // A job that ran beside it may have fixed one that is still open in this copy.
    for (const known of ledger) if (this.cases.get(known.id)?.state !== "fixed") this.cases.set(known.id, known);
    this.tell(key, before);
  }

  /** Runs every repro again on the whole, since later work may have brought a fault back, or fixed one. */
  async recheck(key: string, commit: string, repros: Repros): Promise<void> {
    const before = this.all;
    const faced = this.landed.map((known) => facing(known, { from: proofOf(known)?.commit ?? commit, to: commit }));
    for (const known of afterRepros(await repros.recheck(commit, faced))) this.cases.set(known.id, known);
    this.tell(key, before);
  }

  private tell(key: string, before: Case[]): void {
    const changed = this.all.filter(({ state }, index) => state !== before[index]?.state);
    tellFindings(this.run, key, [], changed);
  }
}
