import { setMaxListeners } from "node:events";
import { rmSync } from "node:fs";
import { writeAtomically } from "../system/atomic.ts";
import { keepAwake, startWatchdog } from "../system/companions.ts";
import { diskTrouble } from "../system/disk.ts";
import { hasCode, messageOf, PawlError } from "../system/errors.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Activity, Entry, Outcome } from "./events.ts";
import { Halt } from "./halt.ts";
import { Listener } from "./listener.ts";
import { localExecutor, type Machine } from "./local-executor.ts";
import { openRun } from "./open-run.ts";
import { outsideSteps } from "./outside-steps.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Records } from "./records/records.ts";
import type { RunState } from "./records/state.ts";
import type { Loop } from "./run.ts";
import { Steps } from "./steps.ts";
import type { Executor } from "./task.ts";
import { reportOf } from "./views/report.ts";

/** Whoever has a run driven: they can stop it, and they see it go. */
export interface Observer {
  signal: AbortSignal;
  onEntry(entry: Entry, state: RunState): void;
  onActivity(activity: Activity): void;
}

/** Runs a loop from its top until it ends or is ended, and records how. */
export async function drive(
  loop: Loop<never>,
  recorder: Recorder,
  unprotect: string[],
  observer: Observer,
): Promise<void> {
  const { records, state } = recorder;
  const { config, input, origin } = state.manifest;
  const workspace = origin && (await Workspace.open(records.project, origin, records.run, config));
  const over = new AbortController();
  const stop = AbortSignal.any([observer.signal, recorder.lock.stopRequest(over.signal)]);
  const signal = AbortSignal.any([stop, recorder.budget.signal, over.signal]);
  // Every process that runs listens to it.
  setMaxListeners(0, signal);
  const machine = { workspace, config, records, onActivity: observer.onActivity };
  const executor = await executorOf(machine, recorder);
  const steps = new Steps(recorder, executor, signal);
  const listener = new Listener(recorder, steps, unprotect);
  const run = openRun(recorder, steps, listener, signal);

  const dismissals = [startWatchdog(), keepAwake()];
  const ending = await loop.run(run, input as never).catch((error: unknown) => ({ error }));
  over.abort(new PawlError("usage", "The loop ended while a step was running.", "Await every call and step."));
  await steps.settled();
  await executor.close?.();
  for (const dismiss of dismissals) dismiss();

  // Bad usage that shows only at the baseline is bad usage still: nothing was started, so nothing stays.
  if ("error" in ending && ending.error instanceof PawlError && ending.error.code === "usage" && state.calls === 0) {
    await workspace?.removeWorktrees();
    await workspace?.removeRefs();
    rmSync(records.folder, { recursive: true, force: true });
    throw ending.error;
  }
  const outcome = "error" in ending ? outcomeOf(ending.error, stop, records) : concluded(ending, listener);
  // The result is true whatever state the worktree is left in, and a resume or a clean puts that right.
  const bounds = { lock: recorder.lock, signal: stop, leftMs: state.limits.maxTime - recorder.budget.workMs };
  const close = async (): Promise<void> => (state.branch ? workspace?.close(state.branch.checkpoint) : undefined);
  await outsideSteps("tidying the worktree", bounds, close).catch((error) => recorder.warn(messageOf(error)));
  const result = { ...outcome, fields: run.fields, highlights: run.highlights };
  // The report comes first: after a kill between the two, a finished run would never be driven again to write it.
  records.create();
  writeAtomically(records.report, reportOf({ ...state, ending: result }, recorder.entries, run.details));
  recorder.record({ type: "run-finished", ...result });
}

async function executorOf(machine: Machine, recorder: Recorder): Promise<Executor> {
  const local = localExecutor(recorder.state.limits.concurrency, machine);
  const settings = machine.config.executor;
  if (settings?.type !== "temporal") return local;
  return (await import("./temporal/executor.ts")).temporalExecutor(settings, local, machine, recorder);
}

/** A loop that ended without listening would replay to the same end, so the person is not told to steer or resume it. */
function concluded(outcome: Outcome, { isListening }: Listener): Outcome {
  return outcome.status === "done" || isListening ? outcome : { ...outcome, resumeWith: undefined, isFinal: true };
}

function outcomeOf(error: unknown, stop: AbortSignal, records: Records): Outcome {
  if (stop.aborted) return { status: "stopped", reason: "The run was told to stop.", resumeWith: [] };
  if (error instanceof Halt) return error.outcome;
  const cause = diskTrouble(records.foldersWritten) ?? error;
  const hint = cause instanceof PawlError ? cause.hint : hasCode(cause, "ENOSPC") ? "Free some disk space." : undefined;
  return { status: "failed", reason: messageOf(cause), hint, resumeWith: [] };
}
