import type { Standing } from "../../checks/standing.ts";
import type { CallOutput } from "../../engine/calls/call-task.ts";
import type { BuilderRecord, Entry, Measurement, TrialRecord } from "../../engine/events.ts";
import { addCall, NOTHING_SPENT, type Spending } from "../../engine/records/state.ts";
import type { RoundVerdict } from "../views.ts";

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export interface TimelineRound {
  number: number;
  verdict: RoundVerdict | null;
  /** If the whole round was one. */
  trial?: TrialRecord;
  /** Of what it brought to the branch, which of several attempts need not be the last. */
  standing?: Standing;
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
  /** The one that it played. */
  trial?: TrialRecord;
}

export interface TimelineAttempt {
  /** From 1. */
  number: number;
  round: number;
  entry: EntryOf<"attempt">;
  /** What its builder left, before anything was put back. */
  work: string | undefined;
}

const PROGRESS: RoundVerdict[] = ["unchanged", "rolled-back", "built", "kept"];

/** A journal in the order in which a person reads it: by round, with each call in one piece. */
export class Timeline {
  private latest = emptyRound(0, 0);
  /** The first is round 0, for what came before any round. */
  readonly rounds = [this.latest];
  readonly calls: TimelineCall[] = [];
  /** Those that the run made or kept, oldest first. No other is ever shown. */
  readonly commits = new Set<string>();
  readonly attempts: TimelineAttempt[] = [];
  readonly trials: { record: TrialRecord; call: number | undefined }[] = [];
  readonly measurements: Measurement[] = [];
  /** By round, where it had several. A later account of one replaces the earlier. */
  readonly builders = new Map<number, BuilderRecord[]>();
  /** The files that its entries name, from the run's folder: each log with its command. No other is ever shown. */
  readonly logs = new Map<string, string>();
  readonly screenshots = new Set<string>();
  private checkpoint: string | undefined;
  private readonly roundsByKey = new Map<string, TimelineRound>();
  private readonly callsByKey = new Map<string, TimelineCall>();
  /** By each start of their keys. */
  private readonly callsBelow = new Map<string, TimelineCall[]>();

  add(entry: Entry): void {
    if (entry.type === "round-started") this.startRound(entry);
    const round = this.roundOf(entry);
    round.toMs = entry.workMs;
    this.noteFiles(entry);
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

  private noteFiles(entry: Entry): void {
    if (entry.type === "notice") for (const path of entry.screenshots ?? []) this.screenshots.add(path);
    if (!("standing" in entry)) return;
    for (const { log, command } of entry.standing.commands ?? []) if (log) this.logs.set(log, command);
  }

  /** Returns what the entry adds to its round's items, if anything. */
  private record(entry: Entry, round: TimelineRound): TimelineItem | undefined {
    switch (entry.type) {
      case "run-started":
        this.checkpoint = entry.origin?.base.commit;
        return entry;
      case "round-started":
        return undefined;
      case "call-started":
        return this.startCall(entry);
      case "call-finished": {
        const call = this.callsByKey.get(entry.key);
        if (call) call.finished = entry;
        round.usage = addCall(round.usage, entry);
        return undefined;
      }
      case "step-finished":
        if (entry.task === "call") this.recordWork(entry);
        return undefined;
      case "run-resumed":
        for (const call of this.calls) call.isAbandoned = !call.finished;
        return entry;
      case "attempt":
        this.recordAttempt(entry, round);
        return entry;
      case "checkpoint":
        this.recordCheckpoint(entry, round);
        return undefined;
      case "builders":
        for (const { commit } of entry.builders) if (commit) this.commits.add(commit);
        this.builders.set(entry.round, entry.builders);
        return entry;
      case "measured":
        this.measurements.push(entry);
        return undefined;
      case "trial":
        this.recordTrial(entry, round);
        return undefined;
      case "notice":
        // Work that the checks accepted, and the score then did not.
        if (entry.key.endsWith("/worse")) round.verdict = "rolled-back";
        if (entry.key.endsWith("/end") && entry.level === "bad" && round.verdict === "built")
          round.verdict = "fell-short";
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
    for (const { index } of started.key.matchAll(/\//g)) {
      const parent = started.key.slice(0, index);
      if (!this.callsBelow.get(parent)?.push(call)) this.callsBelow.set(parent, [call]);
    }
    return call;
  }

  private recordAttempt(entry: EntryOf<"attempt">, round: TimelineRound): void {
    round.verdict = furthestOf(round.verdict, entry.isDraft && entry.verdict === "kept" ? "built" : entry.verdict);
    this.commits.add(entry.commit);
    const work = this.callsBelow.get(entry.key)?.findLast(({ commit }) => commit)?.commit;
    this.attempts.push({ number: this.attempts.length + 1, round: round.number, entry, work });
  }

  private recordCheckpoint({ commit, standing }: EntryOf<"checkpoint">, round: TimelineRound): void {
    // A last run of the checks reports the checkpoint again.
    if (round.verdict === "built" && commit !== this.checkpoint) Object.assign(round, { verdict: "kept", standing });
    this.checkpoint = commit;
    this.commits.add(commit);
  }

  private recordTrial(record: EntryOf<"trial">, round: TimelineRound): void {
    // Its player's last try. A grader comes later.
    const calls = this.callsBelow.get(record.key) ?? [];
    const call = calls.findLast(({ started }) => started.role === calls[0]?.started.role);
    if (call) call.trial = record;
    if (this.roundsByKey.has(record.key)) round.trial = record;
    this.trials.push({ record, call: call?.number });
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
