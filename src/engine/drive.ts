import { keepAwake, startWatchdog } from "../system/companions.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { keepingBack } from "../system/kept-back.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Activity, Entry } from "./events.ts";
import { finish, outcomeOf } from "./finish.ts";
import { localExecutor, type Machine } from "./local-executor.ts";
import { outsideSteps } from "./outside-steps.ts";
import { type Played, play } from "./play.ts";
import type { Lock } from "./records/lock.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Records } from "./records/records.ts";
import type { RunState } from "./records/state.ts";
import { isOfThisBuild, type RestartCause, recordRestart } from "./restart/restart.ts";
import type { Loop } from "./run.ts";
import { keptBackFrom, sandboxOf } from "./sandbox.ts";
import type { Executor } from "./task.ts";

/** Whoever has a run driven: they can stop it, and they see it go. */
export interface Observer {
  signal: AbortSignal;
  onEntry(entry: Entry, state: RunState): void;
  onActivity(activity: Activity): void;
  /** Comes once the run has ended, while its lock is still held, so that it can be followed and stopped. */
  onEnded?(state: RunState, records: Records, lock: Lock): Promise<RunState>;
}

/** What a resume brings to a run. */
interface ResumeOptions {
  unprotect: string[];
  restart?: RestartCause;
  /** Puts the run back as it was, should new rules prove unusable. */
  takeBack?(): void;
}

/** Runs a loop until it ends or is ended, and records how. */
export function drive(
  loop: Loop<never>,
  recorder: Recorder,
  observer: Observer,
  options: ResumeOptions = { unprotect: [] },
): Promise<void> {
  return keepingBack(keptBackFrom(recorder.state.manifest), () => driveToEnd(loop, recorder, observer, options));
}

async function driveToEnd(
  loop: Loop<never>,
  recorder: Recorder,
  observer: Observer,
  { unprotect, restart, takeBack }: ResumeOptions,
): Promise<void> {
  const { records, state, secrets } = recorder;
  const { config, origin } = state.manifest;
  const isResumed = recorder.entries.some(({ type }) => type === "run-resumed");
  const workspace = origin && (await Workspace.open(records.project, origin, records.run, config, secrets));
  const over = new AbortController();
  const stop = AbortSignal.any([observer.signal, recorder.lock.stopRequest(over.signal)]);
  const signal = AbortSignal.any([stop, recorder.budget.signal]);
  const sandbox = sandboxOf(config, records.project, (denial) => recorder.recordDenial(denial));
  const holdout = loop.holdoutPaths?.(state.manifest.input as never, records.project) ?? [];
  const machine = { workspace, config, records, sandbox, secrets, holdout, onActivity: observer.onActivity };
  const executor = await executorOf(machine, recorder);

  async function playToEnd(cause: RestartCause | undefined): Promise<Exclude<Played, { kind: "diverged" }>> {
    if (cause) await recordRestart(loop, recorder, workspace?.history, cause);
    const played = await play(loop, recorder, executor, signal, unprotect);
    return played.kind === "diverged" ? playToEnd({ cause: `The loop has changed (${played.cause})` }) : played;
  }

  const dismissals = [startWatchdog(), keepAwake()];
  const upgrade = isResumed && !isOfThisBuild(state) && { ...restart, cause: "pawl has changed", keepsReplies: false };
  const callsBefore = state.calls;
  const played = await playToEnd(upgrade || restart).finally(async () => {
    over.abort();
    await executor.close?.();
    for (const dismiss of dismissals) dismiss();
  });

  // Bad usage that shows only at the baseline is bad usage still: nothing was started, so nothing stays.
  if (played.kind === "threw" && isUsageError(played.error) && !isResumed && isBlank(state)) {
    await workspace?.removeWorktrees();
    await workspace?.removeRefs();
    records.remove();
    throw played.error;
  }
  // The result is true whatever state the worktree is left in, and a resume or a clean puts that right.
  const bounds = { lock: recorder.lock, signal: stop, leftMs: state.limits.maxTime - recorder.budget.workMs };
  const close = async (): Promise<void> => (state.branch ? workspace?.close(state.branch.checkpoint) : undefined);
  await outsideSteps("tidying the worktree", bounds, close).catch((error) => recorder.warn(messageOf(error)));
  if (takeBack && played.kind === "threw" && isUsageError(played.error) && state.calls === callsBefore) {
    takeBack();
    throw played.error;
  }
  finish(recorder, played.run, played.kind === "threw" ? outcomeOf(played.error, stop, records) : played.outcome);
}

function isUsageError(error: unknown): boolean {
  return error instanceof PawlError && error.code === "usage";
}

/** Whether the run has neither paid for anything nor kept anything. */
function isBlank({ calls, branch }: RunState): boolean {
  return calls === 0 && branch?.checkpoint === branch?.origin.base.commit;
}

async function executorOf(machine: Machine, recorder: Recorder): Promise<Executor> {
  const local = localExecutor(recorder.state.limits.concurrency, machine);
  const settings = machine.config.executor;
  if (settings?.type !== "temporal") return local;
  return (await import("./temporal/executor.ts")).temporalExecutor(settings, local, machine, recorder);
}
