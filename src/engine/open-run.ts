import { parseJson } from "../system/text.ts";
import { Caller } from "./calls/caller.ts";
import { callsThrough } from "./calls/calls.ts";
import type { Report } from "./events.ts";
import type { Listener } from "./listener.ts";
import { playStrand } from "./play-strand.ts";
import type { Recorder } from "./records/recorder.ts";
import { scopedKey } from "./restart/keys.ts";
import { reusingBuilds } from "./restart/reuse.ts";
import { RoundCounter } from "./round-counter.ts";
import type { Loop, Run } from "./run.ts";
import type { Steps } from "./steps.ts";
import type { Task } from "./task.ts";

interface Parts {
  recorder: Recorder;
  steps: Steps;
  listener: Listener;
  signal: AbortSignal;
}

/** Puts the engine's parts together as a loop sees them. */
export function openRun(loop: Loop<never>, { recorder, steps, listener, signal }: Parts): Run {
  const { records, budget, state, secrets } = recorder;
  const { manifest, restart } = state;
  const { run: id, objective, lessons, limits, origin } = manifest;
  const { replay } = steps;
  const reported = new Set(recorder.entries.flatMap((entry) => ("key" in entry ? `${entry.type} ${entry.key}` : [])));

  const scoped = (key: string): string => scopedKey(restart, key);

  function report(key: string, event: Report): void {
    const name = `${event.type} ${key}`;
    if (reported.has(name)) return;
    reported.add(name);
    const label = steps.strands.of(key)?.label;
    replay.defer(name, () => recorder.record({ ...(label && { label }), ...event, key }));
  }

  const warn = (key: string, text: string): void => report(key, { type: "notice", level: "warning", text });

  const rounds = new RoundCounter(restart, (key, round) => {
    // Work in parallel may come to a new round while the rest is still being replayed.
    const isRetraced = !replay.isOver && reported.has(`round-started ${scoped(key)}`);
    if (!isRetraced && round > (restart?.rounds ?? 0)) budget.admitRound(round);
    report(scoped(key), { type: "round-started", round });
  });
  const caller = new Caller(recorder, steps, signal, loop);
  const calls = callsThrough(caller, (restart ?? manifest).prompts, warn);
  const build =
    restart && origin ? reusingBuilds(calls.build, restart, origin.base, { steps, rounds, secrets }) : calls.build;
  const savedTask: Task<string, string | null> = { name: "saved-file", run: async (name) => records.saved(name) };

  return {
    id,
    objective,
    lessons,
    limits,
    restart,
    get origin() {
      if (!origin) throw new Error(`The loop ${loop.name} has declared that it needs no workspace.`);
      return origin;
    },

    ask: (key, ...rest) => calls.ask(scoped(key), ...rest),
    tryAsk: (key, ...rest) => calls.tryAsk(scoped(key), ...rest),
    tryAskIn: (key, ...rest) => calls.tryAskIn(scoped(key), ...rest),
    build: (key, ...rest) => build(scoped(key), ...rest),
    callIn: (key, ...rest) => calls.callIn(scoped(key), ...rest),
    step: (key, task, input) => steps.take(scoped(key), task, input),
    read(key, task, input) {
      const read = () => steps.execute(scoped(key), task, input);
      // A replay reads again what the clock has counted once.
      return replay.isOver ? budget.spendTimeOn(read) : read();
    },
    async together(work) {
      await Promise.allSettled(work);
      return Promise.all(work);
    },
    strand: (key, control, work) => playStrand(scoped(key), control, work, { steps, recorder }),
    startRound: (round) => rounds.start(round),
    gauges: (key) => steps.take(scoped(key), { name: "gauges", run: async () => budget.gauges }, null),

    listen: (key) => listener.listen(scoped(key)),
    heard: listener.heard,

    tell: (key, level, text) => report(scoped(key), { type: "notice", level, text }),
    report: (key, event) => report(scoped(key), event),
    save: (name, text, { isVerbatim = false } = {}) =>
      replay.defer(`file ${name}`, () => records.save(name, isVerbatim ? text : secrets.maskFile(text))),
    async saved(name, schema) {
      const key = scoped(`saved/${name}`);
      const text = restart ? await steps.take(key, savedTask, name) : null;
      if (text === null) return undefined;
      const { success, data } = schema.safeParse(parseJson(text));
      if (!success) warn(key, `The run's ${name} cannot be read, so it goes on without what that held.`);
      return data;
    },
    fields: {},
    highlights: [],
    details: "",
  };
}
