import type { RestartRecord } from "./events.ts";

/**
 * Numbers a run's rounds. They are the loop's own numbers, unless it has been restarted and counts from 1 again: then
 * it comes back to the round that the run was in, and only what is new takes it further.
 */
export class RoundCounter {
  /** The number that the loop gave last. */
  ofLoop = 0;
  private ofRun = 0;
  private isSpent = false;

  constructor(
    private readonly restart: RestartRecord | undefined,
    private readonly onRound: (key: string, round: number) => void,
  ) {}

  start(round: number): void {
    const { restart, ofRun, isSpent } = this;
    this.ofLoop = round;
    this.enter(`round/${round}`, restart ? Math.max(round, restart.firstRound, ofRun + Number(isSpent)) : round);
    this.isSpent = round >= (restart?.firstRound ?? 0);
  }

  /** A round that paid a builder before the restart has none to spare. */
  payBuilder(): void {
    const paidRound = this.restart?.paidRound ?? 0;
    if (this.ofRun > 0 && this.ofRun <= paidRound) this.enter(`round/${this.ofLoop}/again`, paidRound + 1);
    this.isSpent = true;
  }

  private enter(key: string, round: number): void {
    if (round !== this.ofRun) this.onRound(key, round);
    this.ofRun = round;
  }
}
