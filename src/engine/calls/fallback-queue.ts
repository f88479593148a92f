import { setTimeout as sleep } from "node:timers/promises";
import type { CallResult, Failure } from "../../agents/agent.ts";
import { MINUTE, SECOND } from "../../system/duration.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Player } from "./casting.ts";

/** Our clock and the provider's differ a little. */
const RESET_MARGIN_MS = 3 * SECOND;
const FIRST_BACKOFF_MS = 2 * SECOND;
const MAX_BACKOFF_MS = 5 * MINUTE;
/** Timers stand still while a machine sleeps, so a long wait looks at the clock now and then. */
const NAP_MS = 10 * SECOND;

interface Rest {
  until: number;
  reason: string;
  /** Outages in a row. */
  streak: number;
  announced: boolean;
}

/** Which agents can be called now. All the calls of a run share it, so that a limit is met only once. */
export class FallbackQueue {
  private readonly rests = new Map<string, Rest>();

  constructor(private readonly recorder: Recorder) {}

  /** The first of the players who is not resting. If all are, waits for the one who is back soonest. */
  async next(players: readonly Player[], signal: AbortSignal, onWait?: () => void): Promise<Player> {
    for (;;) {
      signal.throwIfAborted();
      const resting = players.map((player) => ({ player, rest: this.rests.get(player.agent) }));
      const free = resting.find(({ rest }) => !rest || rest.until <= Date.now());
      if (free) return free.player;

      const [soonest] = resting.toSorted((one, other) => (one.rest?.until ?? 0) - (other.rest?.until ?? 0));
      if (!soonest?.rest) throw new Error("A role has no player.");
      const { until, reason, announced } = soonest.rest;
      if (!announced) this.recorder.record({ type: "waiting", agent: soonest.player.agent, until, reason });
      soonest.rest.announced = true;
      onWait?.();
      await sleep(Math.min(until - Date.now(), NAP_MS), undefined, { signal }).catch(() => {});
    }
  }

  /** Learns from a call whether its agent can take the next. */
  note(agent: string, result: CallResult): void {
    if (result.kind === "failed") {
      if (["usage-limit", "overload"].includes(result.failure.kind)) this.rest(agent, result.failure);
    } else if (result.restUntil) this.rest(agent, { kind: "usage-limit", resetsAt: result.restUntil });
    else if ((this.rests.get(agent)?.until ?? 0) <= Date.now()) this.rests.delete(agent);
  }

  /** Rests an agent until its limit ends, or for longer after each outage in a row where it does not say. */
  private rest(agent: string, { kind, resetsAt }: Pick<Failure, "kind" | "resetsAt">): void {
    const earlier = this.rests.get(agent);
    // Calls that were under way together fail together, which is one outage.
    const isSameOutage = earlier !== undefined && earlier.until > Date.now();
    const streak = (earlier?.streak ?? 0) + (isSameOutage ? 0 : 1);
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (streak - 1), MAX_BACKOFF_MS);
    const stated = (resetsAt ?? 0) + RESET_MARGIN_MS;
    const until = stated > Date.now() ? stated : Date.now() + backoff;
    if (isSameOutage && until - earlier.until < FIRST_BACKOFF_MS) return;
    const reason =
      kind === "usage-limit" ? `${agent} has reached its usage limit` : `${agent} is overloaded or out of reach`;
    this.rests.set(agent, { until, reason, streak, announced: false });
  }
}
