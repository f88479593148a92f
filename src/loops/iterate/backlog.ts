import type { Outcome } from "../../api.ts";
import type { Untried } from "../../app/untried.ts";
import type { Round } from "./job/round.ts";
import type { Chosen } from "./requirements/order.ts";
import type { Requirement } from "./requirements/requirement.ts";
import type { Row, ScoredRound } from "./result.ts";
import type { EarlierWork } from "./rework.ts";
import { describeTally, type Tally, tallyOf } from "./tally.ts";

/** A chosen requirement, and how far it has come. */
export interface Ticket {
  requirement: Chosen;
  /**
   * `built` has reached its target with nothing to vouch for it yet: the checks fail as they did before, or something
   * is `untried`.
   */
  state: "open" | "building" | "built" | "done" | "set aside";
  /** Its own, since it was last opened. */
  rounds: Round[];
  /** How many it had before that, or before a restart. */
  earlierRounds: number;
  /** The wholes of which it is the last part, and which are scored and done with it. */
  closes: Ticket[];
  score: number | null;
  /** Its criteria, or those of its parts, that neither a test nor the tester has run. */
  untried: Untried[];
  /** Why it was set aside. */
  stopReason?: Outcome;
  /** What its next builder starts from. After a clash it is redone alone, so that this cannot happen twice. */
  earlierWork?: EarlierWork;
  /** The workflow's evidence has it already. */
  isCounted?: boolean;
  /** The files met it as they were. */
  wasAlreadyMet?: boolean;
}

/** The requirements of a run, and which may be built next. */
export class Backlog {
  /** In the order in which they would be built one at a time. */
  readonly tickets: Ticket[];
  private readonly byId: Map<string, Ticket>;

  constructor(
    /** All of the file's, in its order. */
    readonly requirements: Requirement[],
    chosen: Chosen[],
  ) {
    this.tickets = chosen.map((requirement) => ({
      requirement,
      state: "open",
      rounds: [],
      earlierRounds: 0,
      closes: [],
      untried: [],
      score: null,
    }));
    this.byId = new Map(this.tickets.map((ticket) => [ticket.requirement.id, ticket]));
  }

  /** The rounds from `firstRound` on are played again. */
  restore(
    { doneIds, rows, rounds }: { doneIds: string[]; rows: Row[]; rounds: ScoredRound[] },
    firstRound: number,
  ): void {
    for (const ticket of doneIds.flatMap((id) => this.byId.get(id) ?? [])) ticket.state = "done";
    const lastCommits = new Map(rounds.map(({ requirement, commit }) => [requirement, commit]));
    for (const row of rows) {
      const [ticket, commit] = [this.byId.get(row.id), lastCommits.get(row.id)];
      if (!ticket) continue;
      const replayed = rounds.filter(({ round, requirement }) => round >= firstRound && requirement === row.id);
      ticket.earlierRounds = row.rounds - (ticket.state === "done" ? 0 : replayed.length);
      ticket.isCounted = row.state === "set aside";
      if (ticket.state === "done") Object.assign(ticket, { score: row.score, wasAlreadyMet: row.wasAlreadyMet });
      else if (commit) ticket.earlierWork = { kind: "set aside", commit, reason: row.reason ?? "The run was stopped." };
    }
  }

  ticketOf(id: string): Ticket | undefined {
    return this.byId.get(id);
  }

  having(...states: Ticket["state"][]): Ticket[] {
    return this.tickets.filter(({ state }) => states.includes(state));
  }

  /** Of all requirements, each once. */
  get untried(): Untried[] {
    return [...new Set(this.tickets.flatMap(({ untried }) => untried))];
  }

  /** What a ticket's work delivers, with what is untried of each. A whole is only as tried as its parts. */
  deliveredBy(ticket: Ticket, own: Untried[]): Map<Ticket, Untried[]> {
    const delivered = new Map<Ticket, Untried[]>();
    let untried = own;
    for (const whole of [ticket, ...ticket.closes]) {
      const parts = this.tickets.filter(({ requirement }) => requirement.parent === whole.requirement.id);
      untried = [...untried, ...parts.flatMap((part) => part.untried)];
      delivered.set(whole, untried);
    }
    return delivered;
  }

  get tally(): Tally {
    return tallyOf(this.requirements.map((requirement) => stateOf(requirement, this.ticketOf(requirement.id))));
  }

  /** `3 of 5 requirements are done (2 in this run).` */
  describe(): string {
    const own = this.having("done").length;
    return `${describeTally(this.tally)}${own < this.tally.done ? ` (${own} in this run)` : ""}.`;
  }

  /** The first whose needs are met, if the file shows it to be independent of all that are running. */
  take(running: readonly Ticket[]): Ticket | undefined {
    const next = this.tickets.find((ticket) => ticket.state === "open" && this.unmetNeeds(ticket).length === 0);
    const groupOf = ({ earlierWork, requirement }: Ticket): string | null =>
      earlierWork?.kind === "clash" ? null : requirement.group;
    if (!next || running.some((other) => groupOf(next) === null || groupOf(other) !== groupOf(next))) return undefined;
    next.state = "building";
    next.closes = this.wholesClosedBy(next);
    return next;
  }

  unmetNeeds({ requirement }: Ticket): string[] {
    return requirement.needs.filter((id) => !this.isBuilt(id));
  }

  /** Whether nothing in the file would be left to build after this one, so that no check has an excuse to fail. */
  isLast(ticket?: Ticket): boolean {
    const own = new Set(ticket && [ticket, ...ticket.closes].map(({ requirement }) => requirement.id));
    return this.requirements.every(
      ({ id, done, shelved }) => done || own.has(id) || this.isBuilt(id) || (shelved && !this.byId.has(id)),
    );
  }

  reopen(state: "building" | "set aside"): void {
    for (const ticket of this.having(state)) {
      ticket.state = "open";
      if (state === "set aside") ticket.earlierRounds += ticket.rounds.splice(0).length;
      ticket.stopReason = undefined;
    }
  }

  isBuilt(id: string): boolean {
    const state = this.byId.get(id)?.state;
    return state === "built" || state === "done";
  }

  private wholesClosedBy({ requirement: part }: Ticket): Ticket[] {
    const whole = this.byId.get(part.parent ?? "");
    const isClosed = whole?.state === "open" && this.unmetNeeds(whole).every((id) => id === part.id);
    return isClosed ? [whole, ...this.wholesClosedBy(whole)] : [];
  }
}

export function stateOf({ done, shelved }: Requirement, ticket: Ticket | undefined): Row["state"] {
  return ticket?.state ?? (done ? "done" : (shelved ?? "open"));
}
