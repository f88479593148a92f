import type { Outcome } from "./events.ts";

/** Ends a run from below its loop: a limit, a stop, or an agent that cannot be reached. Loops never catch it. */
export class Halt extends Error {
  override readonly name = "Halt";

  constructor(readonly outcome: Outcome) {
    super(outcome.reason);
  }
}

/** Whether it is a limit that has thrown. A loop may then still finish with steps that call no agent. */
export function isExhaustion(error: unknown): boolean {
  return error instanceof Halt && error.outcome.status === "exhausted";
}
