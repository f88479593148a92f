import { setMaxListeners } from "node:events";

/** How the work of `run.strand` is steered. The order and the moments of these calls need not repeat in a replay. */
export interface StrandControl {
  /** Marks what it reports. */
  label: string;
  /** Ends it at once, with all its processes. */
  signal: AbortSignal;
  /** It is also ended when no more than this is left of the run's time, which is then there for what follows it. */
  spareMs?(): number;
  /** Asked when it has failed: whether the run can go on without it. If not, the error is thrown, and a resume tries again. */
  isDispensable(): boolean;
  /** Told when a call begins to wait for an agent that is out of reach or at its limit, and when that is over. */
  onWait?(isWaiting: boolean): void;
}

type Strand = Omit<StrandControl, "isDispensable">;

/** The parts of a run that can be ended on their own. Each owns the steps whose keys lie below its own. */
export class Strands {
  private readonly open = new Map<string, Strand>();

  constructor(private readonly runSignal: AbortSignal) {}

  get size(): number {
    return this.open.size;
  }

  of(key: string): Strand | undefined {
    return [...this.open].find(([prefix]) => `${key}/`.startsWith(`${prefix}/`))?.[1];
  }

  /** What ends the step `key`. */
  signalOf(key: string): AbortSignal {
    return this.of(key)?.signal ?? this.runSignal;
  }

  async within(key: string, strand: Strand, work: () => Promise<void>): Promise<void> {
    const signal = AbortSignal.any([this.runSignal, strand.signal]);
    // Every process that runs listens to it.
    setMaxListeners(0, signal);
    this.open.set(key, { ...strand, signal });
    try {
      await work();
    } finally {
      this.open.delete(key);
    }
  }
}
