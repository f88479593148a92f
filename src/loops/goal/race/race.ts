import type { Assignment, Builder, BuilderRecord, Outcome, Ratchet, Run } from "../../../api.ts";
import { type InTurn, Lanes } from "../../../judging/lanes.ts";
import { fillTemplate } from "../../../system/template.ts";
import type { Assessor } from "../assessor.ts";
import { Entrant } from "./entrant.ts";
import type { Lineup } from "./lineup.ts";
import { byRank } from "./ranking.ts";
import { recordOf } from "./record.ts";
import { Seats } from "./seats.ts";
import brief from "./way.md";

/** What a goal carries from round to round. */
interface Pursuit {
  ratchet: Ratchet;
  builder: Builder;
  assessor: Assessor;
}

/** One round. */
interface Heat {
  assignment: Assignment;
  entrants: Entrant[];
  toBegin: Entrant[];
  /** Those whose work has been checked, in the order of their turns. */
  arrived: Entrant[];
  winner?: Entrant;
}

/** Has several builders take each round side by side. The pursuit goes on from the best as if it had built alone. */
export class Race {
  private readonly lanes: Lanes<Entrant>;
  private readonly seats: Seats;
  private heat: Heat = { assignment: { objective: "" }, entrants: [], toBegin: [], arrived: [] };
  private leadingSeat = 0;
  /** Of the latest round that was decided. */
  private records: BuilderRecord[] = [];

  constructor(
    private readonly run: Run,
    private readonly lineup: Lineup,
    private readonly pursuit: Pursuit,
  ) {
    this.seats = new Seats(run);
    const agents = lineup.every(Boolean) ? `, in this order: ${lineup.join(", ")}` : "";
    run.tell("lineup", "info", `${lineup.length} builders take each round${agents}.`);
    this.lanes = new Lanes(
      run,
      () => (this.heat.winner ? undefined : this.heat.toBegin.shift()),
      (entrant, inTurn) => this.compete(entrant, inTurn),
      (one, other) => byRank(pursuit.ratchet.standing)(one, other),
    );
  }

  /** As `Builder.build`. The round is `blocked` only if every builder that finished gave up. */
  async build(round: number, assignment: Assignment): Promise<Outcome | undefined> {
    const { run, lineup, pursuit } = this;
    const key = `round/${round}`;
    const size = pursuit.builder.needsNoCall ? 1 : await this.seats.affordable(`${key}/seats`, lineup.length);
    // If not all take part, the last round's best does.
    const first = size < lineup.length ? this.leadingSeat : 0;
    const entrants = Array.from(
      { length: size },
      (_, n) => new Entrant(run, round, (first + n) % lineup.length, pursuit),
    );
    const heat: Heat = { assignment, entrants, toBegin: [...entrants], arrived: [] };
    this.heat = heat;
    await this.lanes.work();

    const { winner, arrived } = heat;
    const best = winner ?? arrived.toSorted(byRank(pursuit.ratchet.standing))[0];
    if (!best?.entry) throw new Error(`Round ${round} has ended with no builder's work.`);
    await pursuit.ratchet.moveTo(key, best.draft);
    pursuit.builder.goOnFrom(best.builder);
    pursuit.assessor.goOnFrom(best.assessor);
    this.leadingSeat = best.seat;
    const finish = { best, winner, earlier: this.records };
    this.records = [];
    for (const entrant of entrants.toSorted((a, b) => a.seat - b.seat))
      this.records.push(await recordOf(entrant, finish));
    run.report(key, { type: "builders", round, builders: this.records });
    return arrived.every(({ entry }) => entry?.gaveUp) ? best.entry.gaveUp : undefined;
  }

  private async compete(entrant: Entrant, inTurn: InTurn): Promise<void> {
    const control = {
      label: entrant.name,
      signal: entrant.ending.signal,
      isDispensable: () => {
        entrant.hasFailed = true;
        return this.heat.entrants.some(isInPlay);
      },
      onWait: (isWaiting: boolean) => {
        entrant.isWaiting = isWaiting && !entrant.work;
        this.endIdleWaits();
      },
    };
    entrant.end = await this.run.strand(entrant.key, control, async () => {
      await entrant.build(this.assignmentOf(entrant));
      await inTurn(() => this.assess(entrant), { isLong: true });
    });
    this.endIdleWaits();
  }

  /** One at a time, so that no judge is paid once a builder has won, nor twice for the same files. */
  private async assess(entrant: Entrant): Promise<void> {
    const { heat, pursuit } = this;
    const { entry, draft } = entrant;
    heat.arrived.push(entrant);
    if (heat.winner || !entry) return;
    pursuit.assessor.note(entry.attempt, pursuit.ratchet.standing.holds);
    // A builder that has built nothing must not end those that are building.
    if (entry.attempt.verdict !== "kept" || entry.gaveUp || !draft.standing.holds) return;
    entrant.assessor = pursuit.assessor.fork(draft);
    entrant.isMet = await entrant.assessor.isMet(entrant.key);
    if (!entrant.isMet || entrant.assessor.untried.length > 0) return;
    heat.winner = entrant;
    for (const other of heat.entrants)
      if (other !== entrant) other.ending.abort(new Error(`${entrant.name} was verified first.`));
  }

  /** A builder waits for its agent only while that holds up nobody, or while there is nothing else to go on with. */
  private endIdleWaits(): void {
    const { entrants, toBegin } = this.heat;
    const underWay = entrants.filter((one) => !one.end && !toBegin.includes(one));
    if (!underWay.every(({ isWaiting }) => isWaiting)) return;
    if (toBegin.length === 0 && !entrants.some(({ entry }) => entry)) return;
    for (const { ending } of underWay) ending.abort(new Error("Its agent was at its limit or out of reach."));
  }

  private assignmentOf({ seat, way }: Entrant): Assignment {
    const { assignment, entrants } = this.heat;
    const facts = { others: entrants.length - 1, way, losers: this.records.filter(({ fate }) => fate === "lost") };
    return { ...assignment, context: fillTemplate(brief, facts), agent: this.lineup[seat] ?? undefined };
  }
}

/** Whether the round may yet go on with its work. */
function isInPlay({ entry, hasFailed, end, ending }: Entrant): boolean {
  return entry !== undefined || !(hasFailed || end || ending.signal.aborted);
}
