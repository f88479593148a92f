import type { Standing } from "../../checks/standing.ts";
import type { BuilderRecord, Ending, Offer, Ruling, Status } from "../events.ts";
import { describeDamage } from "../records/damage.ts";
import type { RunState, Spending } from "../records/state.ts";
import { nextCommands } from "./next-commands.ts";

/** The object that `--json` prints. */
export interface Result {
  run: string;
  loop: string;
  objective: string;
  /** ISO time. */
  startedAt: string;
  workMs: number;
  status: Status;
  reason: string;
  hint?: string;
  /** The commands to type next. */
  next: string[];
  rounds: number;
  calls: number;
  /** None for a loop that makes no commits. */
  branch: string | null;
  /** The person's files as the run found them, or the result that `--from` named. */
  base: string | null;
  /** The best checkpoint, whatever the status. */
  commit: string | null;
  /** At `commit`. */
  checks: Standing | null;
  flaky: string[];
  /** All that the referee was asked. */
  rulings: Ruling[];
  /** The name of the mechanism that confines it. */
  sandbox: string | null;
  usage: Spending;
  /** Where several took its rounds side by side: each, in each round that was decided. */
  builders?: BuilderRecord[];
  /** The URL of its pull request. `null` where `--pr` has opened none. */
  pullRequest?: string | null;
  /** Why a run that is done has none. This status decides the exit code. */
  unopened?: Pick<Offer, "status" | "reason">;
}

/** What has come of one issue. */
export interface IssueResult {
  number: number;
  url: string;
  title: string;
  /** `waiting`: it has not had its turn. */
  status: Status | "skipped" | "waiting" | "running";
  reason: string;
  run: string | null;
  branch: string | null;
  pullRequest: string | null;
  /** What this command has spent on it. */
  usage: Spending;
  next: string[];
}

export const EXIT_CODES: Record<Status, number> = {
  done: 0,
  exhausted: 1,
  stalled: 1,
  blocked: 1,
  failed: 3,
  stopped: 130,
};

export function exitCodeOf({ status, unopened }: Pick<Result, "status" | "unopened">): number {
  return EXIT_CODES[unopened?.status ?? status];
}

/** A pull request that could not be opened is part of how a run has ended. */
export function unopenedOf({ offer }: RunState): Result["unopened"] {
  return offer && !offer.url ? { status: offer.status, reason: offer.reason } : undefined;
}

/** A run that has not ended is either being driven or has lost its driver. A driver mends its journal by itself. */
export function statusOf(
  { ending, damage }: RunState,
  isDriven: boolean,
): Status | "running" | "interrupted" | "damaged" {
  if (damage && !isDriven) return "damaged";
  return ending?.status ?? (isDriven ? "running" : "interrupted");
}

/** How it ended, unless the journal cannot be trusted to say. */
export function endingOf(
  { ending, damage, manifest }: RunState,
  isDriven: boolean,
): Omit<Ending, "status" | "fields"> | undefined {
  return damage && !isDriven ? describeDamage(manifest.run, damage) : ending;
}

/** The same fields for a loop's command that had no need to start a run. */
export function resultWithoutRun(loop: string): Record<string, unknown> {
  const usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
  return { run: null, loop, status: "done", rounds: 0, calls: 0, branch: null, commit: null, sandbox: null, usage };
}

/** The object that `--json` prints. `remaining` is what a clean-up has left of the run. */
export function resultOf(state: RunState, isDriven = false, remaining = state): Record<string, unknown> {
  const { manifest, ending, usage, branch } = state;
  const { reason = null, hint } = endingOf(state, isDriven) ?? {};
  const own = {
    run: manifest.run,
    loop: manifest.loop,
    status: statusOf(state, isDriven),
    reason,
    hint,
    objective: manifest.objective,
    startedAt: state.startedAt,
    rounds: state.rounds,
    calls: state.calls,
    branch: branch?.origin.branch ?? null,
    base: branch?.origin.base.commit ?? null,
    commit: branch?.checkpoint ?? null,
    workMs: state.workMs,
    usage,
    checks: state.standing ?? null,
    flaky: [...state.flaky],
    rulings: state.rulings,
    sandbox: manifest.sandbox?.mechanism ?? null,
    ...(state.builders.length > 0 && { builders: state.builders }),
    ...((manifest.pr || state.offer) && { pullRequest: state.offer?.url ?? null, unopened: unopenedOf(state) }),
    next: isDriven ? [] : nextCommands(remaining).map(({ command }) => command),
  };
  // pawl's own fields come first, and no loop's can replace them.
  return { ...own, ...ending?.fields, ...own };
}
