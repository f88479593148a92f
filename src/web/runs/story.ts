import { NO_USAGE } from "../../agents/usage.ts";
import type { CallOutput } from "../../engine/calls/call-task.ts";
import type { Entry } from "../../engine/events.ts";
import { addUsage, type Spending } from "../../engine/state.ts";
import type { Verdict } from "../views.ts";

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

/** A journal in the order in which a person reads it: by round, with each call in one piece. */
export interface Story {
  /** The first is round 0, for what came before any round. */
  chapters: Chapter[];
  calls: Call[];
  /** Those that the run made or kept, oldest first. No other is ever shown. */
  commits: Set<string>;
  steerings: Entry[];
}

export interface Chapter {
  round: number;
  verdict: Verdict | null;
  fromMs: number;
  toMs: number;
  usage: Spending | null;
  /** They are put into words only for the page that is asked for. */
  happenings: Happening[];
}

export type Happening = Entry | Call;

export interface Call {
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

export function storyOf(entries: readonly Entry[]): Story {
  const teller = new Teller();
  for (const entry of entries) teller.take(entry);
  return teller.story;
}

class Teller {
  private latest = chapterOf(0, 0);
  readonly story: Story = { chapters: [this.latest], calls: [], commits: new Set(), steerings: [] };
  private readonly rounds = new Map<string, Chapter>();
  private readonly callsByKey = new Map<string, Call>();

  take(entry: Entry): void {
    if (entry.type === "round-started") this.begin(entry);
    const chapter = this.chapterFor(entry);
    chapter.toMs = entry.workMs;
    if (this.note(entry, chapter)) chapter.happenings.push(entry);
  }

  private begin({ round, key, workMs }: EntryOf<"round-started">): void {
    this.latest = chapterOf(round, workMs);
    this.rounds.set(key, this.latest);
    this.story.chapters.push(this.latest);
  }

  /** Rounds may overlap, so an entry's key has the first word. */
  private chapterFor(entry: Entry): Chapter {
    const round = "key" in entry ? /^round\/\d+/.exec(entry.key)?.[0] : undefined;
    return this.rounds.get(round ?? "") ?? this.latest;
  }

  /** Says whether the entry has a line of its own in the timeline. */
  private note(entry: Entry, chapter: Chapter): boolean {
    const { calls, commits, steerings } = this.story;
    switch (entry.type) {
      case "call-started": {
        const call: Call = { type: "call", number: calls.length + 1, started: entry };
        const earlier = this.callsByKey.get(entry.key);
        if (earlier) earlier.isSuperseded = true;
        calls.push(call);
        chapter.happenings.push(call);
        this.callsByKey.set(entry.key, call);
        return false;
      }
      case "call-finished": {
        const call = this.callsByKey.get(entry.key);
        if (call) call.finished = entry;
        chapter.usage = addUsage(chapter.usage ?? NOTHING_SPENT, entry.usage);
        return entry.failure !== undefined;
      }
      case "step-finished":
        if (entry.task === "call") this.noteWork(entry);
        return false;
      case "run-resumed":
        for (const call of calls) call.isAbandoned = !call.finished;
        return true;
      case "attempt":
        chapter.verdict = entry.verdict === "unchanged" ? (chapter.verdict ?? entry.verdict) : entry.verdict;
        commits.add(entry.commit);
        return true;
      case "checkpoint":
        commits.add(entry.commit);
        return false;
      case "notice":
        // Work that the checks accepted, and the score then did not.
        if (entry.key.endsWith("/worse")) chapter.verdict = "rolled-back";
        return true;
      case "steered":
        steerings.push(entry);
        return true;
      default:
        return entry.type !== "round-started";
    }
  }

  private noteWork({ key, output }: EntryOf<"step-finished">): void {
    // The journal's sums vouch that this is what that task gave.
    const { work } = output as CallOutput;
    const call = this.callsByKey.get(key);
    if (!call || !work || work.changed.length === 0) return;
    call.commit = work.commit;
    this.story.commits.add(work.commit);
  }
}

function chapterOf(round: number, workMs: number): Chapter {
  return { round, verdict: null, fromMs: workMs, toMs: workMs, usage: null, happenings: [] };
}
