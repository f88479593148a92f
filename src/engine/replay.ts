import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "./events.ts";

/** The loop no longer does what its journal says. Its driver then restarts it. */
export class Divergence extends Error {
  override readonly name = "Divergence";
}

/** Replaying takes no time, so a loop that has asked for no recorded step in this long will ask for none. */
const QUIET_MS = 50;

/**
 * The recorded steps that a resumed loop has not come to again yet. Until it has come to all, it may turn out to have
 * changed, so it gets to do nothing that would last.
 */
export class Replay {
  private readonly ahead = new Map<string, { inputHash: string; output: unknown }>();
  private readonly effects = new Map<string, () => void>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) if (entry.type === "step-finished") this.ahead.set(entry.key, entry);
  }

  get isOver(): boolean {
    return this.ahead.size === 0;
  }

  has(key: string): boolean {
    return this.ahead.has(key);
  }

  /** What the step gave before. */
  take(key: string, inputHash: string): unknown {
    const step = this.ahead.get(key);
    if (step?.inputHash !== inputHash) throw new Divergence(`step ${key} has another input now`);
    this.ahead.delete(key);
    if (this.isOver) for (const effect of this.effects.values()) effect();
    return step.output;
  }

  /** Does something now, or once the replay is over. A later effect of the same name replaces it. */
  defer(name: string, effect: () => void): void {
    if (this.isOver) effect();
    else this.effects.set(name, effect);
  }

  /** For new work, which in a parallel loop may come up first. `reading` settles when no task is reading commits. */
  async finished(reading: () => Promise<unknown> | undefined, signal: AbortSignal): Promise<void> {
    while (!this.isOver && !signal.aborted) {
      const left = this.ahead.size;
      const before = reading();
      await Promise.all([before, sleep(QUIET_MS)]);
      // If the process was held up for that long, lanes have yet to take the turn that they were about to.
      await setImmediate();
      if (this.ahead.size === left && !signal.aborted && !before && !reading()) throw this.unreached();
    }
  }

  unreached(): Divergence {
    const [key] = this.ahead.keys();
    return new Divergence(`it no longer comes to step ${key}`);
  }
}
