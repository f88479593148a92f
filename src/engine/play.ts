import { setMaxListeners } from "node:events";
import { PawlError } from "../system/errors.ts";
import type { Outcome } from "./events.ts";
import { Halt } from "./halt.ts";
import { Listener } from "./listener.ts";
import { openRun } from "./open-run.ts";
import type { Recorder } from "./records/recorder.ts";
import { Divergence, Replay } from "./replay.ts";
import type { Loop, Run } from "./run.ts";
import { Steps } from "./steps.ts";
import type { Executor } from "./task.ts";
import { watchForUnawaited } from "./unawaited.ts";

export type Played =
  | { kind: "returned"; run: Run; outcome: Outcome }
  | { kind: "threw"; run: Run; error: unknown }
  | { kind: "diverged"; cause: string };

/** Runs a loop's function once, from its top. When this resolves, none of its steps is running. */
export async function play(
  loop: Loop<never>,
  recorder: Recorder,
  executor: Executor,
  outer: AbortSignal,
  unprotect: string[],
): Promise<Played> {
  const over = new AbortController();
  const signal = AbortSignal.any([outer, over.signal]);
  // Every process that runs listens to it.
  setMaxListeners(0, signal);
  const replay = new Replay(recorder.entriesSinceRestart);
  const steps = new Steps(recorder, replay, executor, signal);
  const listener = new Listener(recorder, steps, unprotect);
  const run = openRun(loop, { recorder, steps, listener, signal });
  const unawaited = watchForUnawaited(run, (error) => over.abort(error));

  // The journal holds the input that this loop was started with.
  const played = await loop.run(run, recorder.state.manifest.input as never).then(
    (outcome): Played => ({ kind: "returned", run, outcome: concluded(outcome, listener) }),
    (error: unknown): Played => ({ kind: "threw", run, error }),
  );
  over.abort(new PawlError("usage", "The loop has ended."));
  await steps.settled();
  const forgotten = await unawaited.close();

  const error = played.kind === "threw" ? played.error : undefined;
  if (!replay.isOver && !outer.aborted && !(error instanceof Halt)) {
    return { kind: "diverged", cause: (error instanceof Divergence ? error : replay.unreached()).message };
  }
  return forgotten && !outer.aborted ? { kind: "threw", run, error: forgotten } : played;
}

/** A loop that ended without listening would replay to the same end, so the person is not told to steer or resume it. */
function concluded({ status, reason, hint, next, ...rest }: Outcome, { isListening }: Listener): Outcome {
  const { resumeWith, isFinal } = status === "done" || isListening ? rest : { resumeWith: undefined, isFinal: true };
  return { status, reason, hint, next, resumeWith, isFinal };
}
