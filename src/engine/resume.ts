import { PawlError } from "../system/errors.ts";
import { knownSecrets } from "../workspace/known-secrets.ts";
import { Workspace } from "../workspace/workspace.ts";
import { withLimits } from "./budget.ts";
import { agentsOfUnknownCost, requireAgents, requireKnownCost } from "./calls/preflight.ts";
import { salvageOpenCalls } from "./calls/unfinished.ts";
import { drive, type Observer } from "./drive.ts";
import type { Amendment, Entry, JournalEvent, Limits, SandboxConfig } from "./events.ts";
import { Halt } from "./halt.ts";
import { outsideSteps } from "./outside-steps.ts";
import type { Damage } from "./records/damage.ts";
import { unreadNotes } from "./records/inbox.ts";
import { Journal } from "./records/journal.ts";
import { Lock } from "./records/lock.ts";
import { keysFolder } from "./records/originals.ts";
import { Recorder } from "./records/recorder.ts";
import type { Records } from "./records/records.ts";
import { type RunState, stateOf } from "./records/state.ts";
import type { RestartCause } from "./restart/restart.ts";
import type { Loop } from "./run.ts";
import { sandboxNoteOf } from "./sandbox.ts";

/** What the person brings to a resume. */
export interface ResumeRequest extends Amendment {
  limits: Partial<Limits>;
  /** The limits that a queue allows, on top of what the run has used. They are news only to one that is exhausted. */
  allowance?: Partial<Limits>;
  unprotect: string[];
  warning?: string;
  /** Whether work is now measured otherwise, so that what the checks have shown so far no longer holds. */
  changesMeasure: boolean;
  /** Whether more is asked than before, so that even a run that is done has to go on. */
  asksMore: boolean;
}

const TAKEN_BACK = "The run cannot go by that, so its rules stay as they were.";

/** Goes on with a run. One that has ended, and has been given nothing new, is returned as it is. */
export async function resumeRun(
  loop: Loop<never>,
  records: Records,
  requestFor: (state: RunState, entries: readonly Entry[]) => ResumeRequest,
  observer: Observer,
): Promise<RunState> {
  const lock = await Lock.take(records);
  const conclude = async (state: RunState): Promise<RunState> => observer.onEnded?.(state, records, lock) ?? state;
  try {
    const journal = new Journal(records.journal, records.backup);
    const state = stateOf(journal.entries, records.run);
    const { ending, manifest } = state;
    const request = requestFor(state, journal.entries);
    const { config, input, changes, limits, allowance, unprotect } = request;
    const hasSaidMore = unprotect.length + unreadNotes(records, journal.entries).length > 0;
    const restart = restartFor(request, manifest.config, hasSaidMore);
    const hasMoreToSpend = allowance !== undefined && ending?.status === "exhausted";
    const hasNews = restart || hasSaidMore || hasMoreToSpend || changes.length + Object.keys(limits).length > 0;
    const wasCutShort = !ending || ending.status === "stopped" || ending.status === "failed";
    const isOver = ending?.status === "done" || ending?.isFinal;
    if (isOver ? !request.asksMore : !(hasNews || wasCutShort)) return await conclude(state);

    const { home } = records.project;
    // The input is one that this very loop was started with, or that with other rules.
    const roles = loop.roles(input as never);
    if (limits.maxCost !== undefined) requireKnownCost(config, roles, home);
    if (config.executor?.type !== "temporal") requireAgents(config, roles, home);
    const unpriced = changes.length > 0 ? agentsOfUnknownCost(config, roles, home) : manifest.unpriced;

    const sandbox = sandboxNoteOf(config);
    records.backup.start();
    const inForce = { ...withLimits(state.limits, limits), ...allowance };
    const bounds = { lock, signal: observer.signal, leftMs: inForce.maxTime - state.workMs };
    const { leftovers, salvaged } = await outsideSteps("reading the worktree", bounds, () =>
      takeBackBranch(records, state, journal.damage),
    ).catch((error: unknown) => {
      throw error instanceof Halt ? new PawlError("surroundings", error.message, "The run is as it was.") : error;
    });
    const secrets = await knownSecrets(records.project, config);
    const recorder = new Recorder(records, journal, lock, secrets, observer.onEntry);
    for (const event of salvaged) recorder.record(event);
    recorder.record({ type: "run-resumed", limits: inForce, unpriced, sandbox });
    if (changes.length > 0) recorder.record({ type: "run-amended", config, input, changes });
    if (request.warning) recorder.warn(request.warning);
    if (journal.damage) recorder.warn(describeMending(journal.damage));
    else if (journal.hadForeignLines)
      recorder.warn(`Lines that pawl did not write were moved to ${records.journal}.rejected.`);
    const change = journal.damage ? "held more than the journal tells" : "had been changed by hand";
    if (leftovers) recorder.warn(`The worktree or branch ${change}. That is kept as ${leftovers}.`);
    if (recorder.entries.some(({ original }) => original))
      recorder.warn(`The key to this run's secrets is not in ${keysFolder()}, so it goes on with them masked.`);
    const takeBack = (): void => {
      recorder.record({ type: "run-amended", config: manifest.config, input: manifest.input, changes: [TAKEN_BACK] });
      if (ending) recorder.record({ ...ending, type: "run-finished" });
    };
    await drive(loop, recorder, observer, { unprotect, restart, ...(request.changesMeasure && { takeBack }) });
    return await conclude(recorder.shown);
  } finally {
    lock.release();
  }
}

function describeMending({ line, copy }: Damage): string {
  const outcome = copy ? "pawl has put back its own copy" : "The run goes on from the line before";
  return `The journal was damaged at line ${line}. ${outcome}.`;
}

function restartFor(
  { config, changesMeasure }: ResumeRequest,
  before: SandboxConfig,
  hasSaidMore: boolean,
): RestartCause | undefined {
  const isOnlyNews = changesMeasure && !hasSaidMore;
  // What was measured in a narrower sandbox says nothing of this one.
  if (allowsMore(config, before)) return { cause: "The sandbox allows more", isOnlyNews };
  return changesMeasure ? { cause: "The rules have changed", keepsReplies: true, isOnlyNews } : undefined;
}

function allowsMore(now: SandboxConfig, before: SandboxConfig): boolean {
  const lists = ["writable", "readable", "passEnv"] as const;
  const hasGrown = lists.some((list) => now[list]?.some((item) => !before[list]?.includes(item)));
  return hasGrown || (now.sandbox === false && before.sandbox !== false);
}

/** Puts the branch at the checkpoint, and keeps what the person, or a call that was killed, had done there. */
async function takeBackBranch(
  records: Records,
  state: RunState,
  damage: Damage | undefined,
): Promise<{ leftovers?: string; salvaged: JournalEvent[] }> {
  const { branch, ending, manifest } = state;
  if (!branch) return { salvaged: [] };
  const workspace = await Workspace.open(records.project, branch.origin, records.run, manifest.config);
  if (await workspace.isBranchCheckedOut()) {
    const hint = "Switch to another branch there, and resume again.";
    throw new PawlError("usage", `The run's branch ${branch.origin.branch} is checked out in your files.`, hint);
  }
  // A run that ended left its worktree clean. In one that was killed lies a half-done step.
  const salvaged = await salvageOpenCalls(workspace, state);
  const mayHoldMore = ending ?? (damage?.copy ? undefined : damage);
  const leftovers = mayHoldMore && (await workspace.saveLeftovers(branch.checkpoint));
  await workspace.setBranch(branch.checkpoint);
  return { leftovers, salvaged };
}
