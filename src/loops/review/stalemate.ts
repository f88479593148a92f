import type { Outcome } from "../../api.ts";
import type { Case } from "../../judging/ledger.ts";
import { count, listSome } from "../../system/text.ts";

/** The first may be an accident, which the orchestrator then gets to settle. */
const RELAPSES_TO_STALL = 2;
const FRUITLESS_ATTEMPTS_TO_STALL = 4;

/** Tells when the files keep changing and the review gets nowhere. */
export class Stalemate {
  private blocking: Case[] = [];
  private readonly returns = new Map<string, number>();
  private relapses = 0;
  private fruitlessAttempts = 0;

  get outcome(): Outcome | undefined {
    const ids = listSome(this.blocking.map(({ id }) => id));
    if (this.relapses >= RELAPSES_TO_STALL) {
      return { status: "stalled", reason: `The fixes undo each other: what was fixed keeps coming back (${ids}).` };
    }
    if (this.fruitlessAttempts < FRUITLESS_ATTEMPTS_TO_STALL) return undefined;
    return { status: "stalled", reason: `${count(this.fruitlessAttempts, "attempt")} in a row left ${ids} open.` };
  }

  /** Takes the findings that stand in the way after a round. */
  record(blocking: Case[]): void {
    const stillOpen = new Set(blocking.map(({ id }) => id));
    const isFruitless = this.blocking.length > 0 && this.blocking.every(({ id }) => stillOpen.has(id));
    this.fruitlessAttempts = isFruitless ? this.fruitlessAttempts + 1 : 0;
    if (blocking.some(({ id, returns }) => returns > (this.returns.get(id) ?? 0))) this.relapses++;
    for (const { id, returns } of blocking) this.returns.set(id, returns);
    this.blocking = blocking;
  }
}
