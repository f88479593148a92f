import { setImmediate } from "node:timers/promises";
import type { Run, Task } from "../api.ts";

/** Runs `act` when no other lane is acting. Only there may a lane read or change what the lanes share. */
export type InTurn = <Result>(act: () => Result | Promise<Result>, options?: { isLong: boolean }) => Promise<Result>;

interface LaneTurn {
  lane: number;
  /** False once a lane has failed: the others then finish, and no new one begins. */
  mayBegin: boolean;
}

/** Hands back its input, so that a replay is told who went next whoever is first in line this time. */
const turnTask: Task<LaneTurn, LaneTurn> = { name: "turn", identity: () => null, run: async (turn) => turn };

/**
 * Work in parallel that replays exactly. Which lane gets somewhere first is chance, so the lanes take turns at whatever
 * they share, and the order of the turns is journaled.
 */
export class Lanes<Item> {
  private readonly running = new Map<number, Item>();
  /** What each lane that waits for its turn is to do in it, in the order in which they came. */
  private readonly waiting = new Map<number, { item: Item; act(): Promise<void>; isLong?: boolean }>();
  private readonly failed = new Map<number, unknown>();
  private lanes = 0;
  private turns = 0;
  private wake = (): void => {};

  constructor(
    private readonly run: Run,
    /** The next item that may run beside these, if there is one. */
    private readonly take: (running: Item[]) => Item | undefined,
    private readonly lane: (item: Item, inTurn: InTurn) => Promise<void>,
    /** Orders the items that wait for a long turn at once. By default they keep the order in which they came. */
    private readonly compare: (one: Item, other: Item) => number = () => 0,
  ) {}

  /** Until no lane runs and none can begin. A failure waits for the other lanes, whose calls have been paid for. */
  async work(): Promise<void> {
    const { running, waiting, failed } = this;
    this.fill();
    for (;;) {
      await this.until(() => waiting.size > 0 || running.size === failed.size);
      // Short turns go first, the next of the lane that has just acted among them, or all would move in step with the merges.
      await setImmediate();
      const inLine = [...waiting];
      const [first] =
        inLine.find(([, { isLong }]) => !isLong) ??
        inLine.sort(([, a], [, b]) => this.compare(a.item, b.item))[0] ??
        [];
      if (first === undefined) break;
      const turn = await this.run.step(`turn/${++this.turns}`, turnTask, { lane: first, mayBegin: failed.size === 0 });
      await this.until(() => waiting.has(turn.lane) || failed.has(turn.lane) || !running.has(turn.lane));
      const act = waiting.get(turn.lane)?.act;
      if (!act)
        throw failed.get(turn.lane) ?? new Error(`The journal gives turn ${this.turns} to a lane that has ended.`);
      waiting.delete(turn.lane);
      await act();
      if (turn.mayBegin) this.fill();
    }
    if (failed.size > 0) throw [...failed.values()][0];
  }

  private fill(): void {
    while (this.running.size < this.run.limits.concurrency) {
      const item = this.take([...this.running.values()]);
      if (!item) return;
      this.begin(item);
    }
  }

  private begin(item: Item): void {
    const lane = ++this.lanes;
    const inTurn: InTurn = (act, options) =>
      new Promise((resolve, reject) => {
        this.waiting.set(lane, { ...options, item, act: () => Promise.resolve().then(act).then(resolve, reject) });
        this.wake();
      });
    this.running.set(lane, item);
    this.lane(item, inTurn)
      .then(() => inTurn(() => this.running.delete(lane)))
      .catch((error: unknown) => {
        // It keeps its place among the running, as it will in a replay in which it does not fail.
        this.failed.set(lane, error);
        this.wake();
      });
  }

  private async until(holds: () => boolean): Promise<void> {
    while (!holds())
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
  }
}
