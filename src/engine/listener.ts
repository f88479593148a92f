import type { Steering } from "./events.ts";
import { unreadNotes } from "./records/inbox.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Steps } from "./steps.ts";

/** Brings a loop what the person says, and records where it did, so that a replay hears it there again. */
export class Listener {
  readonly heard: Steering[] = [];
  private readonly recorded = new Map<string, Steering>();
  private readonly answered = new Map<string, Steering | undefined>();
  private stepsWhenLastAsked: number | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly steps: Steps,
    /** What this resume unprotects, until the loop takes it. */
    private readonly unprotect: string[],
  ) {
    for (const entry of recorder.entries) if (entry.type === "steered") this.recorded.set(entry.key, entry);
  }

  /** Whether the loop has listened since its last step. If it ends without, nothing said later can reach it. */
  get isListening(): boolean {
    return this.stepsWhenLastAsked === this.steps.taken;
  }

  listen(key: string): Steering | undefined {
    if (this.answered.has(key)) return this.answered.get(key);
    const steering = this.steps.isReplaying ? this.recorded.get(key) : this.withNews(key);
    this.answered.set(key, steering);
    if (steering) this.heard.push(steering);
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
