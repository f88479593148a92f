import type { Outcome, Steering } from "../engine/events.ts";
import type { Run } from "../engine/run.ts";
import { type Assignment, Builder as PlainBuilder } from "../ratchet/builder.ts";
import type { Ratchet } from "../ratchet/ratchet.ts";

/** Kept for the run, since a loop may make a new builder for each round. */
const heardIn = new WeakMap<Run, Steering[]>();

/** The builder of a person's own loop. It listens for `pawl steer` itself, which a built-in loop does for its own. */
export class Builder extends PlainBuilder {
  constructor(
    private readonly ownRun: Run,
    ratchet: Ratchet,
  ) {
    super(ownRun, ratchet);
  }

  override async build(round: number, assignment: Assignment): Promise<Outcome | undefined> {
    const heard = heardIn.get(this.ownRun) ?? [];
    heardIn.set(this.ownRun, heard);
    const steering = this.ownRun.steering(`round/${round}`);
    if (steering) heard.push(steering);
    this.catchUp(heard);
    const gaveUp = await super.build(round, assignment);
    // A loop that ends on this would replay to the same end, so no note or `--unprotect` is offered.
    return gaveUp && { status: gaveUp.status, reason: gaveUp.reason, isFinal: true };
  }
}
