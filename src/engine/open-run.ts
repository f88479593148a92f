import { join } from "node:path";
import { writeAtomically } from "../system/atomic.ts";
import { Caller } from "./calls/caller.ts";
import { callsThrough } from "./calls/calls.ts";
import type { Report } from "./events.ts";
import type { Listener } from "./listener.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Run } from "./run.ts";
import type { Steps } from "./steps.ts";

/** Puts the engine's parts together as a loop sees them. */
export function openRun(recorder: Recorder, steps: Steps, listener: Listener, signal: AbortSignal): Run {
  const { records, budget } = recorder;
  const { run: id, loop, objective, lessons, limits, origin, prompts } = recorder.state.manifest;
  const reported = new Set(recorder.entries.flatMap((entry) => ("key" in entry ? `${entry.type} ${entry.key}` : [])));

  function report(key: string, event: Report): void {
    if (reported.has(`${event.type} ${key}`)) return;
    reported.add(`${event.type} ${key}`);
    recorder.record({ ...event, key });
  }

  const tell: Run["tell"] = (key, level, text) => report(key, { type: "notice", level, text });

  return {
    id,
    objective,
    lessons,
    limits,
    get origin() {
      if (!origin) throw new Error(`The loop ${loop} has declared that it needs no workspace.`);
      return origin;
    },

    ...callsThrough(new Caller(recorder, steps, signal), prompts, (key, text) => tell(key, "warning", text)),
    step: (key, task, input) => steps.take(key, task, input),
    // A replay reads again what the clock has counted once.
    read: (key, task, input) =>
      steps.isReplaying ? steps.execute(key, task, input) : budget.spendTimeOn(() => steps.execute(key, task, input)),
    async together(work) {
      await Promise.allSettled(work);
      return Promise.all(work);
    },
    startRound(round) {
      // Work in parallel may come to a new round while the rest is still being replayed.
      const isRetraced = steps.isReplaying && reported.has(`round-started round/${round}`);
      if (!isRetraced) budget.admitRound(round);
      report(`round/${round}`, { type: "round-started", round });
    },

    listen: (key) => listener.listen(key),
    heard: listener.heard,

    tell,
    report,
    save(name, text) {
      records.create();
      writeAtomically(join(records.folder, name), text, { sync: false });
    },
    fields: {},
    highlights: [],
    details: "",
  };
}
