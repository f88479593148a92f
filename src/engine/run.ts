import { join } from "node:path";
import type { z } from "zod";
import { writeAtomically } from "../system/atomic.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Origin } from "../workspace/workspace.ts";
import type { Scene } from "./calls/agent-call.ts";
import { Caller, type Delivery } from "./calls/caller.ts";
import type { AnyRole, Role } from "./calls/role.ts";
import type { Venue } from "./calls/venue.ts";
import type { Charter, Limits, Outcome, Report, Steering } from "./events.ts";
import { unreadNotes } from "./inbox.ts";
import type { Recorder } from "./recorder.ts";
import type { Steps } from "./steps.ts";
import type { AnyTask, Task } from "./task.ts";

/**
 * A policy. On a resume its function runs again from the top, and finished steps return what they returned before.
 * So it must do all that has effects, or depends on time or chance, through the `Run`.
 */
export interface Loop<Input> {
  name: string;
  roles(input: Input): AnyRole[];
  tasks: AnyTask[];
  /** False for a loop that works on none of the project's files: it gets no branch and no worktree. */
  needsWorkspace?: boolean;
  /** Its defaults, where they differ from the usual ones. */
  limits?: Partial<Limits>;
  run(run: Run, input: Input): Promise<Outcome>;
}

/** What a loop works with. Every `key` names one place in the run, such as `round/3/build`. */
export class Run {
  /** The loop's own part of the result, kept up to date so that it is there however the run ends. */
  fields: Record<string, unknown> = {};
  /** Likewise, lines for the terminal's summary. */
  highlights: string[] = [];
  /** Likewise, Markdown sections for `report.md`. The loop escapes what others wrote. */
  details = "";
  private readonly caller: Caller;
  private readonly reported = new Set<string>();
  private readonly steered = new Map<string, Steering>();

  constructor(
    private readonly recorder: Recorder,
    private readonly steps: Steps,
    signal: AbortSignal,
    /** What this resume unprotects, until the loop takes it. */
    private readonly unprotect: string[],
  ) {
    this.caller = new Caller(recorder, steps, signal);
    for (const entry of recorder.entries) {
      if (entry.type === "steered") this.steered.set(entry.key, entry);
      else if ("key" in entry) this.reported.add(`${entry.type} ${entry.key}`);
    }
  }

  get charter(): Charter {
    return this.recorder.state.charter;
  }

  get origin(): Origin {
    const { origin, loop } = this.charter;
    if (!origin) throw new Error(`The loop ${loop} has declared that it needs no workspace.`);
    return origin;
  }

  step<Input, Output>(key: string, task: Task<Input, Output>, input: Input): Promise<Output> {
    return this.steps.take(key, task, input);
  }

  /** For a task that only reads commits. A replay reads them again, so their bulk stays out of the journal. */
  read<Input, Output>(key: string, task: Task<Input, Output>, input: Input): Promise<Output> {
    return this.steps.execute(key, task, input);
  }

  /** Calls a write role on the files of `at`, and commits what it leaves. */
  build<Facts extends object>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Snapshot,
    message: string,
  ): Promise<Delivery> {
    return this.caller.build(key, role, facts, at, message);
  }

  /** Calls a read role on the files of `at`, or in an empty folder, for a reply that fits `schema`. */
  ask<Facts extends object, Value>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Scene,
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    return this.caller.ask(key, role, facts, at, schema);
  }

  /** Calls a write role in a folder of its own, which `venue` furnishes from `setting` and reads afterwards. */
  callIn<Facts extends object, Setting, Found>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    venue: Venue<Setting, Found>,
    setting: Setting,
  ): Promise<Found> {
    return this.caller.callIn(key, role, facts, venue, setting);
  }

  /** Like `Promise.all`, but a failure waits for the rest: a call that is cut off has to be paid for again. */
  async together<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
    await Promise.allSettled(work);
    return Promise.all(work);
  }

  /** Writes a file in the run's folder, for people and tools. A replay writes it again, so no loop reads it back. */
  save(name: string, text: string): void {
    const { records } = this.recorder;
    records.create();
    writeAtomically(join(records.folder, name), text, { sync: false });
  }

  /** Ends the run as `exhausted` instead, if the limits allow no further round. */
  startRound(round: number): void {
    // Work in parallel may come to a new round while the rest is still being replayed.
    const isRetraced = this.steps.isReplaying && this.reported.has(`round-started round/${round}`);
    if (!isRetraced) this.recorder.budget.admitRound(round);
    this.report(`round/${round}`, { type: "round-started", round });
  }

  report(key: string, report: Report): void {
    if (this.reported.has(`${report.type} ${key}`)) return;
    this.reported.add(`${report.type} ${key}`);
    this.recorder.record({ ...report, key });
  }

  /** What the person has said since this was last asked, if anything. A replay hears it at the same place. */
  steering(key: string): Steering | undefined {
    const earlier = this.steered.get(key) ?? { notes: [], unprotect: [] };
    const notes = this.steps.isReplaying ? [] : unreadNotes(this.recorder.records, this.recorder.entries);
    const unprotect = this.steps.isReplaying ? [] : this.unprotect.splice(0);
    if (notes.length + unprotect.length === 0) return this.steered.get(key);
    const steering = {
      notes: [...earlier.notes, ...notes.map(({ text }) => text)],
      unprotect: [...earlier.unprotect, ...unprotect],
    };
    this.recorder.record({ type: "steered", key, files: notes.map(({ file }) => file), ...steering });
    return steering;
  }
}
