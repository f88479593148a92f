import { rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { Config } from "../config/schema.ts";
import { readLessons } from "../memory/lessons.ts";
import { keepAwake, startWatchdog } from "../system/companions.ts";
import { hasCode, messageOf, PawlError } from "../system/errors.ts";
import type { Project } from "../workspace/project.ts";
import { beginWorkspace, Workspace } from "../workspace/workspace.ts";
import { DEFAULT_LIMITS } from "./budget.ts";
import { callTask } from "./calls/call-task.ts";
import { defaultAgent } from "./calls/casting.ts";
import { agentsOfUnknownCost, requireAgents, requireKnownCost } from "./calls/preflight.ts";
import { promptOf } from "./calls/role.ts";
import type { Activity, Entry, Limits, Outcome } from "./events.ts";
import { Halt } from "./halt.ts";
import { unreadNotes } from "./inbox.ts";
import { JOURNAL_VERSION, Journal } from "./journal.ts";
import { localExecutor } from "./local-executor.ts";
import { Lock } from "./lock.ts";
import { Recorder } from "./recorder.ts";
import { Records } from "./records.ts";
import { reportOf } from "./report.ts";
import { type Loop, Run } from "./run.ts";
import { type RunState, stateOf } from "./state.ts";
import { Steps } from "./steps.ts";

/** Whoever has a run driven: they can stop it, and they see it go. */
export interface Observer {
  signal: AbortSignal;
  onEntry(entry: Entry, state: RunState): void;
  onActivity(activity: Activity): void;
}

interface NewRun<Input> {
  project: Project;
  config: Config;
  objective: string;
  input: Input;
}

/** What a resume may change. */
interface Amendments {
  limits: Partial<Limits>;
  unprotect: string[];
}

export async function startRun<Input>(
  loop: Loop<Input>,
  { project, objective, input, ...given }: NewRun<Input>,
  observer: Observer,
): Promise<RunState> {
  const config = { ...given.config, agent: defaultAgent(given.config) };
  const roles = loop.roles(input);
  if (config.limits.maxCost !== undefined) requireKnownCost(config, roles, project.home);
  requireAgents(config, roles, project.home);
  const limits = { ...DEFAULT_LIMITS, ...config.limits };
  const prompts = Object.fromEntries(roles.map((role) => [role.name, promptOf(role, project.home)]));
  const lessons = readLessons(project.home);
  const unpriced = agentsOfUnknownCost(config, roles, project.home);

  const records = Records.forNewRun(project);
  records.create();
  const origin = await beginWorkspace(project, records.run);
  const lock = await Lock.take(records);
  const journal = new Journal(records.journal);
  const charter = {
    run: records.run,
    loop: loop.name,
    objective,
    input,
    config,
    limits,
    unpriced,
    prompts,
    lessons,
    origin,
  };
  const first = {
    type: "run-started",
    version: JOURNAL_VERSION,
    ...charter,
    at: new Date().toISOString(),
    workMs: 0,
  } as const;
  journal.append(first, { sync: true });
  const recorder = new Recorder(records, journal, lock, stateOf([first], records.run), observer.onEntry);
  observer.onEntry(first, recorder.state);
  await drive(loop, recorder, [], observer);
  lock.release();
  return recorder.state;
}

/** Goes on with a run. One that has ended, and has been given nothing new, is returned as it is. */
export async function resumeRun(
  loops: readonly Loop<never>[],
  records: Records,
  { limits, unprotect }: Amendments,
  observer: Observer,
): Promise<RunState> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal);
    const state = stateOf(journal.entries, records.run);
    const hasNews = Object.keys(limits).length + unprotect.length + unreadNotes(records, journal.entries).length > 0;
    const status = state.ending?.status ?? "stopped";
    if (status === "done" || !(hasNews || status === "stopped" || status === "failed")) return state;

    const { config, input } = state.charter;
    const loop = loops.find(({ name }) => name === state.charter.loop);
    if (!loop) throw new PawlError("usage", `This pawl has no loop "${state.charter.loop}".`);
    // The journal holds the input that this very loop was started with.
    const roles = loop.roles(input as never);
    if (limits.maxCost !== undefined) requireKnownCost(config, roles, records.project.home);
    requireAgents(config, roles, records.project.home);

    const recorder = new Recorder(records, journal, lock, state, observer.onEntry);
    recorder.record({ type: "run-resumed", limits: { ...state.limits, ...limits } });
    if (journal.hadForeignLines) {
      const text = `The journal held lines that pawl did not write there. They were moved to ${records.journal}.rejected.`;
      recorder.record({ type: "notice", key: `rejected/${journal.entries.length}`, level: "warning", text });
    }
    await drive(loop, recorder, unprotect, observer);
    return state;
  } finally {
    lock.release();
  }
}

async function drive(loop: Loop<never>, recorder: Recorder, unprotect: string[], observer: Observer): Promise<void> {
  const { records, state } = recorder;
  const { config, input, origin } = state.charter;
  const workspace = await Workspace.open(records.project, origin, records.run, config);
  const over = new AbortController();
  const signal = AbortSignal.any([observer.signal, recorder.budget.signal, over.signal]);
  const { concurrency } = state.limits;
  const { onActivity } = observer;
  const executor = localExecutor({
    tasks: [callTask, ...loop.tasks],
    concurrency,
    workspace,
    config,
    records,
    onActivity,
  });
  const steps = new Steps(recorder, executor, signal);
  const run = new Run(recorder, steps, signal, unprotect);

  const dismissals = [startWatchdog(), keepAwake()];
  const ending = await loop.run(run, input as never).catch((error: unknown) => ({ error }));
  over.abort();
  await steps.settled();
  for (const dismiss of dismissals) dismiss();

  if ("error" in ending && ending.error instanceof PawlError && ending.error.code === "usage" && state.calls === 0) {
    await workspace.removeWorktrees();
    await workspace.removeRefs();
    rmSync(records.folder, { recursive: true, force: true });
    throw ending.error;
  }
  const outcome = "error" in ending ? outcomeOf(ending.error, observer.signal) : ending;
  recorder.record({ type: "run-finished", ...outcome, fields: run.fields });
  writeFileAtomic.sync(records.report, reportOf(state, recorder.entries));
  await workspace.close(state.checkpoint);
}

function outcomeOf(error: unknown, stop: AbortSignal): Outcome {
  if (stop.aborted) return { status: "stopped", reason: "The run was interrupted.", resumeWith: [] };
  if (error instanceof Halt) return error.outcome;
  const hint = error instanceof PawlError ? error.hint : hasCode(error, "ENOSPC") ? "Free some disk space." : undefined;
  return { status: "failed", reason: messageOf(error), hint, resumeWith: [] };
}
