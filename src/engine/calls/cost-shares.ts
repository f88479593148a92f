import { setImmediate } from "node:timers/promises";
import type { Budget } from "../budget.ts";

/** Divides the money that is left among the calls that run at once, so that together they keep to it. */
export class CostShares {
  private readonly running = new Map<Promise<unknown>, number>();
  private waiting = 0;

  constructor(
    private readonly budget: Budget,
    private readonly slots: number,
    /** Whether a call leaves a share for every free slot, and not only for the calls that are waiting. */
    private readonly expectsMore: boolean,
  ) {}

  /** Makes the call with its share. With `needsAll`, or if the others hold nearly all, it waits for them to end. */
  async spend<Result>(
    call: (shareUsd: number | undefined) => Promise<Result>,
    { needsAll, strands }: { needsAll: boolean; strands: number },
  ): Promise<Result> {
    const { budget, running, slots } = this;
    if (budget.remainingCostUsd === undefined) return call(undefined);
    this.waiting++;
    // Calls that a loop starts together are all here by then.
    await setImmediate();
    const isShort = (): boolean => needsAll || this.free < (budget.remainingCostUsd ?? 0) / (2 * slots);
    while (running.size > 0 && isShort()) await Promise.race(running.keys());

    // A strand that has no call under way is about to make one.
    const claims = this.expectsMore ? slots - running.size : Math.max(this.waiting, strands - running.size);
    const share = this.free / (needsAll ? 1 : claims);
    this.waiting--;
    const result = call(share);
    const release = (): boolean => running.delete(ended);
    const ended: Promise<unknown> = result.then(release, release);
    running.set(ended, share);
    return result;
  }

  private get free(): number {
    return [...this.running.values()].reduce((left, share) => left - share, this.budget.remainingCostUsd ?? 0);
  }
}
