import type { Outcome } from "./events.ts";

/** Ends a run from below its loop: a limit, a stop, or an agent that cannot be reached. Loops never catch it. */
export class Halt extends Error {
  override readonly name = "Halt";

  constructor(readonly outcome: Outcome) {
    super(outcome.reason);
  }
}
