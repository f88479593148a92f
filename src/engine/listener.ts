import type { Entry, Steering } from "./events.ts";
import { unreadNotes } from "./records/inbox.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Steps } from "./steps.ts";

/** Brings a loop what the person says, and records where it did, so that a replay hears it there again. */
export class Listener {
  readonly heard: Steering[];
  /** What was heard before a restart. The first to listen is given it, in case the loop keeps notes of its own. */
  private readonly carried: Steering[];
  private readonly recorded: Map<string, Steering>;
  private readonly answered = new Map<string, Steering | undefined>();
  private stepsWhenLastAsked: number | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly steps: Steps,
    /** What this resume unprotects, until the loop takes it. */
    private readonly unprotect: string[],
  ) {
    this.recorded = steeringsByKey(recorder.entriesSinceRestart);
    this.carried = [...steeringsByKey(recorder.entries)].flatMap(([key, one]) => (this.recorded.has(key) ? [] : one));
    this.heard = [...this.carried];
  }

  /** Whether the loop has listened since its last step. If it ends without, nothing said later can reach it. */
  get isListening(): boolean {
    return this.stepsWhenLastAsked === this.steps.taken;
  }

  listen(key: string): Steering | undefined {
    if (this.answered.has(key)) return this.answered.get(key);
    const news = this.steps.replay.isOver ? this.withNews(key) : this.recorded.get(key);
    if (news) this.heard.push(news);
    const steering = joined([...this.carried.splice(0), news]);
    this.answered.set(key, steering);
    this.stepsWhenLastAsked = this.steps.taken;
    return steering;
  }

  private withNews(key: string): Steering | undefined {
    const { recorder } = this;
    const earlier = this.recorded.get(key);
    const notes = unreadNotes(recorder.records, recorder.entries);
    const unprotect = this.unprotect.splice(0);
    if (notes.length + unprotect.length === 0) return earlier;
    const steering = {
      notes: [...(earlier?.notes ?? []), ...notes.map(({ text }) => text)],
      unprotect: [...(earlier?.unprotect ?? []), ...unprotect],
    };
    recorder.record({ type: "steered", key, files: notes.map(({ file }) => file), ...steering });
    return steering;
  }
}

/** A later entry for a key holds all that an earlier one did. */
function steeringsByKey(entries: readonly Entry[]): Map<string, Steering> {
  return new Map(entries.flatMap((entry) => (entry.type === "steered" ? [[entry.key, entry] as const] : [])));
}

function joined(steerings: (Steering | undefined)[]): Steering | undefined {
  const said = steerings.filter((steering) => steering !== undefined);
  if (said.length === 0) return undefined;
  return { notes: said.flatMap(({ notes }) => notes), unprotect: said.flatMap(({ unprotect }) => unprotect) };
}
