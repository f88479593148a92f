import { PawlError } from "../system/errors.ts";
import { knownSecrets } from "../workspace/known-secrets.ts";
import { Workspace } from "../workspace/workspace.ts";
import { requireAgents, requireKnownCost } from "./calls/preflight.ts";
import { salvageOpenCalls } from "./calls/unfinished.ts";
import { drive, type Observer } from "./drive.ts";
import type { JournalEvent, Limits, SandboxConfig } from "./events.ts";
import { Halt } from "./halt.ts";
import { outsideSteps } from "./outside-steps.ts";
import { unreadNotes } from "./records/inbox.ts";
import { Journal } from "./records/journal.ts";
import { Lock } from "./records/lock.ts";
import { keysFolder } from "./records/originals.ts";
import { Recorder } from "./records/recorder.ts";
import type { Records } from "./records/records.ts";
import { type RunState, stateOf } from "./records/state.ts";
import type { Loop } from "./run.ts";
import { configToday, sandboxNoteOf } from "./sandbox.ts";

/** What a resume may change. */
interface Amendments {
  limits: Partial<Limits>;
  unprotect: string[];
  /** As it is today. */
  sandbox: SandboxConfig;
}

/** Goes on with a run. One that has ended, and has been given nothing new, is returned as it is. */
export async function resumeRun(
  loop: Loop<never>,
  records: Records,
  { limits, unprotect, sandbox: today }: Amendments,
  observer: Observer,
): Promise<RunState> {
  const lock = await Lock.take(records);
  try {
    const journal = new Journal(records.journal, records.backup);
    const state = stateOf(journal.entries, records.run);
    const { ending, manifest } = state;
    const config = configToday(manifest.config, today);
    // What was measured in a narrower sandbox says nothing of this one.
    const restartCause = allowsMore(config, manifest.config) ? "The sandbox allows more" : undefined;
    const hasNews =
      restartCause || Object.keys(limits).length + unprotect.length + unreadNotes(records, journal.entries).length > 0;
    const wasCutShort = !ending || ending.status === "stopped" || ending.status === "failed";
    if (ending?.status === "done" || ending?.isFinal || !(hasNews || wasCutShort)) return state;

    // The journal holds the input that this very loop was started with.
    const roles = loop.roles(manifest.input as never);
    if (limits.maxCost !== undefined) requireKnownCost(manifest.config, roles, records.project.home);
    if (manifest.config.executor?.type !== "temporal") requireAgents(manifest.config, roles, records.project.home);

    const sandbox = sandboxNoteOf({ ...manifest.config, ...config });
    records.backup.start();
    const bounds = { lock, signal: observer.signal, leftMs: (limits.maxTime ?? state.limits.maxTime) - state.workMs };
    const { leftovers, salvaged } = await outsideSteps("reading the worktree", bounds, () =>
      takeBackBranch(records, state),
    ).catch((error: unknown) => {
      throw error instanceof Halt ? new PawlError("surroundings", error.message, "The run is as it was.") : error;
    });
    const secrets = await knownSecrets(records.project, manifest.config);
    const recorder = new Recorder(records, journal, lock, secrets, observer.onEntry);
    for (const event of salvaged) recorder.record(event);
    recorder.record({
      type: "run-resumed",
      limits: { ...state.limits, ...limits },
      unpriced: manifest.unpriced,
      config,
      sandbox,
    });
    if (journal.hadForeignLines)
      recorder.warn(`Lines that pawl did not write were moved to ${records.journal}.rejected.`);
    if (leftovers) recorder.warn(`The worktree or branch had been changed by hand. That is kept as ${leftovers}.`);
    if (recorder.entries.some(({ original }) => original))
      recorder.warn(`The key to this run's secrets is not in ${keysFolder()}, so it goes on with them masked.`);
    await drive(loop, recorder, observer, { unprotect, restartCause });
    return recorder.shown;
  } finally {
    lock.release();
  }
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
  const leftovers = ending && (await workspace.saveLeftovers(branch.checkpoint));
  await workspace.setBranch(branch.checkpoint);
  return { leftovers, salvaged };
}
