import { NO_USAGE } from "../../agents/usage.ts";
import type { CallOutput } from "../../engine/calls/call-task.ts";
import type { Entry } from "../../engine/events.ts";
import { addUsage, type Spending } from "../../engine/records/state.ts";
import type { RoundVerdict } from "../views.ts";

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export interface TimelineRound {
  number: number;
  verdict: RoundVerdict | null;
  fromMs: number;
  toMs: number;
  usage: Spending;
  /** They are put into words only for the page that is asked for. */
  items: TimelineItem[];
}

export type TimelineItem = Entry | TimelineCall;

export interface TimelineCall {
  type: "call";
  number: number;
  started: EntryOf<"call-started">;
  finished?: EntryOf<"call-finished">;
  /** Its driver died, and another has taken over. */
  isAbandoned?: boolean;
  /** A later call has had the same key, and so has replaced its files. */
  isSuperseded?: boolean;
  commit?: string;
}

export const NOTHING_SPENT: Spending = { ...NO_USAGE, knownCostUsd: 0 };

const PROGRESS: RoundVerdict[] = ["unchanged", "rolled-back", "built", "kept"];

/** A journal in the order in which a person reads it: by round, with each call in one piece. */
export class Timeline {
  private latest = emptyRound(0, 0);
  /** The first is round 0, for what came before any round. */
  readonly rounds = [this.latest];
  readonly calls: TimelineCall[] = [];
  /** Those that the run made or kept, oldest first. No other is ever shown. */
  readonly commits = new Set<string>();
  readonly steerings: Entry[] = [];
  private readonly roundsByKey = new Map<string, TimelineRound>();
  private readonly callsByKey = new Map<string, TimelineCall>();

  add(entry: Entry): void {
    if (entry.type === "round-started") this.startRound(entry);
    const round = this.roundOf(entry);
    round.toMs = entry.workMs;
    const item = this.record(entry, round);
    if (item) round.items.push(item);
  }

  private startRound({ round, key, workMs }: EntryOf<"round-started">): void {
    // A restart comes back to the round that was under way.
    if (round !== this.latest.number) {
      this.latest = emptyRound(round, workMs);
      this.rounds.push(this.latest);
    }
    this.roundsByKey.set(roundKeyOf(key), this.latest);
  }

  /** Rounds may overlap, so an entry's key has the first word. */
  private roundOf(entry: Entry): TimelineRound {
    return ("key" in entry && this.roundsByKey.get(roundKeyOf(entry.key))) || this.latest;
  }

  /** Returns what the entry adds to its round's items, if anything. */
  private record(entry: Entry, round: TimelineRound): TimelineItem | undefined {
    switch (entry.type) {
      case "round-started":
        return undefined;
      case "call-started":
        return this.startCall(entry);
      case "call-finished": {
        const call = this.callsByKey.get(entry.key);
        if (call) call.finished = entry;
        round.usage = addUsage(round.usage, entry.usage);
        return undefined;
      }
      case "step-finished":
        if (entry.task === "call") this.recordWork(entry);
        return undefined;
      case "run-resumed":
        for (const call of this.calls) call.isAbandoned = !call.finished;
        return entry;
      case "attempt":
        round.verdict = furthestOf(round.verdict, entry.isDraft && entry.verdict === "kept" ? "built" : entry.verdict);
        this.commits.add(entry.commit);
        return entry;
      case "checkpoint":
        if (round.verdict === "built") round.verdict = "kept";
        this.commits.add(entry.commit);
        return undefined;
      case "notice":
        // Work that the checks accepted, and the score then did not.
        if (entry.key.endsWith("/worse")) round.verdict = "rolled-back";
        if (entry.key.endsWith("/end") && entry.level === "bad" && round.verdict === "built")
          round.verdict = "fell-short";
        return entry;
      case "steered":
        this.steerings.push(entry);
        return entry;
      default:
        return entry;
    }
  }

  private startCall(started: EntryOf<"call-started">): TimelineCall {
    const call: TimelineCall = { type: "call", number: this.calls.length + 1, started };
    const earlier = this.callsByKey.get(started.key);
    if (earlier) earlier.isSuperseded = true;
    this.calls.push(call);
    this.callsByKey.set(started.key, call);
    return call;
  }

  private recordWork({ key, output }: EntryOf<"step-finished">): void {
    // The journal's sums vouch that this is what that task gave.
    const { work } = output as CallOutput;
    const call = this.callsByKey.get(key);
    if (!call || !work || work.changed.length === 0) return;
    call.commit = work.commit;
    this.commits.add(work.commit);
  }
}

export function durationOf({ started, finished }: TimelineCall): number {
  return finished ? finished.workMs - started.workMs : 0;
}

function roundKeyOf(key: string): string {
  return /^(restart\/\d+\/)?round\/\d+/.exec(key)?.[0] ?? key;
}

/** Of a round's several attempts, the one that got furthest speaks for it. */
function furthestOf(earlier: RoundVerdict | null, later: RoundVerdict): RoundVerdict {
  return earlier && PROGRESS.indexOf(earlier) > PROGRESS.indexOf(later) ? earlier : later;
}

function emptyRound(number: number, workMs: number): TimelineRound {
  return { number, verdict: null, fromMs: workMs, toMs: workMs, usage: NOTHING_SPENT, items: [] };
}
