import type { Usage } from "../../agents/agent.ts";
import { NO_USAGE, sumUsage, unpricedTokensOf } from "../../agents/usage.ts";
import type { Standing } from "../../checks/standing.ts";
import { PawlError } from "../../system/errors.ts";
import type { Denial } from "../../system/sandbox/denials.ts";
import { oneLine } from "../../system/text.ts";
import { personsBase } from "../../workspace/chain.ts";
import type { Origin } from "../../workspace/workspace.ts";
import type {
  BuilderRecord,
  Ending,
  Entry,
  Limits,
  Offer,
  RestartRecord,
  Ruling,
  RunManifest,
  Spending,
  TestChange,
} from "../events.ts";
import { type Damage, damageError } from "./damage.ts";
import { workingCommandsOf } from "./originals.ts";

/** A run so far: the fold of its journal that every view is drawn from. */
export interface RunState {
  manifest: RunManifest;
  /** The latest. */
  restart: RestartRecord | undefined;
  startedAt: string;
  limits: Limits;
  workMs: number;
  rounds: number;
  calls: number;
  usage: Spending;
  /** What counts towards `maxUnpricedTokens`. */
  unpricedTokens: number;
  /** Keys of calls that have started and not finished. */
  openCalls: Set<string>;
  branch: Branch | null;
  standing: Standing | undefined;
  flaky: Set<string>;
  /** All that the referee was asked. */
  rulings: Ruling[];
  /** What the kept work does to existing tests and their settings, in a line each. */
  testChanges: Set<string>;
  /** Those that took rounds side by side. */
  builders: BuilderRecord[];
  /** Since it was last resumed. */
  denials: Denial[];
  waiting: { until: number; reason: string } | undefined;
  isHeldUp: boolean;
  ending: Ending | undefined;
  offer?: Offer;
  /** Then all else is the run as it stood at some earlier time. */
  damage?: Damage;
}

/** Where a run's work stands in git. */
export interface Branch {
  origin: Origin;
  checkpoint: string;
  /** The last checkpoint that `pawl apply` brought into the person's files. */
  applied?: string;
  /** The last that it put on a new branch, which leaves their files as they are. */
  branched?: string;
}

export type { Spending };

export const NOTHING_SPENT: Spending = { ...NO_USAGE, knownCostUsd: 0 };

export function stateOf(entries: readonly Entry[], run: string, damage?: Damage): RunState {
  const [first = damage?.start, ...rest] = entries;
  if (first?.type !== "run-started") {
    if (damage) throw damageError(run, damage);
    throw new PawlError("usage", `The journal of run ${run} has no valid first line.`, "Start a new run.");
  }
  const state: RunState = {
    manifest: { ...first, ...workingCommandsOf(first) },
    restart: undefined,
    startedAt: first.at,
    limits: first.limits,
    workMs: 0,
    rounds: 0,
    calls: 0,
    usage: { ...NOTHING_SPENT },
    unpricedTokens: 0,
    openCalls: new Set(),
    branch: first.origin && { origin: first.origin, checkpoint: first.origin.base.commit },
    standing: undefined,
    flaky: new Set(),
    rulings: [],
    testChanges: new Set(),
    builders: [],
    denials: [],
    waiting: undefined,
    isHeldUp: false,
    ending: undefined,
    damage,
  };
  for (const entry of rest) advance(state, entry);
  return state;
}

/** Takes one more entry into the state, in place. */
export function advance(state: RunState, entry: Entry): void {
  state.workMs = entry.workMs;
  switch (entry.type) {
    case "run-resumed":
      // What a call spent before its driver was killed will never be known.
      if (state.openCalls.size > 0) state.usage.costUsd = null;
      state.openCalls.clear();
      state.limits = entry.limits;
      state.manifest = { ...state.manifest, unpriced: entry.unpriced, sandbox: entry.sandbox };
      state.denials = [];
      state.ending = undefined;
      if (!state.offer?.url) state.offer = undefined;
      state.isHeldUp = false;
      state.waiting = undefined;
      break;
    case "run-amended":
      state.manifest = { ...state.manifest, ...workingCommandsOf(entry) };
      break;
    case "denied":
      state.denials.push(entry);
      break;
    case "run-restarted":
      state.restart = entry;
      break;
    case "round-started":
      state.rounds = entry.round;
      break;
    case "call-started":
      state.openCalls.add(entry.key);
      state.waiting = undefined;
      break;
    case "call-finished":
      state.openCalls.delete(entry.key);
      if (entry.failure?.kind !== "interrupted" || entry.isCalledOff) state.calls++;
      state.usage = addCall(state.usage, entry);
      state.unpricedTokens += unpricedTokensOf(entry.usage);
      break;
    case "call-lost":
      state.usage.costUsd = null;
      break;
    case "waiting":
      state.waiting = entry;
      break;
    case "held-up":
      state.isHeldUp = entry.reason !== null;
      break;
    case "baseline":
      state.standing = entry.standing;
      break;
    case "attempt":
      for (const name of entry.flaky) state.flaky.add(name);
      state.rulings.push(...(entry.rulings ?? []));
      break;
    case "builders":
      state.builders = [...state.builders.filter(({ round }) => round !== entry.round), ...entry.builders];
      break;
    case "checkpoint":
      if (state.branch) state.branch.checkpoint = entry.commit;
      for (const change of entry.testChanges ?? []) state.testChanges.add(describeTestChange(change));
      state.standing = entry.standing;
      break;
    case "run-finished":
      // A call that was left with a worker has not said what it spent.
      if (state.openCalls.size > 0) state.usage.costUsd = null;
      state.ending = entry;
      state.waiting = undefined;
      break;
    case "pull-request":
      state.offer = entry;
      break;
    case "run-applied":
      if (state.branch) state.branch[entry.branch === undefined ? "applied" : "branched"] = entry.commit;
      break;
    case "apply-undone":
    case "applied-along":
      if (state.branch) state.branch = { ...state.branch, applied: entry.applied, branched: entry.branched };
      break;
  }
}

/** A call that was called off has not told of the request that was under way. */
export function addCall(total: Spending, { usage, isCalledOff }: { usage: Usage; isCalledOff?: boolean }): Spending {
  return { ...addUsage(total, usage), ...(isCalledOff && { costUsd: null }) };
}

export function addUsage(total: Spending, usage: Usage): Spending {
  const knownCostUsd = usage.costUsd ?? 0;
  return addSpending(total, { ...usage, knownCostUsd, subscriptionCostUsd: usage.onSubscription ? knownCostUsd : 0 });
}

export function addSpending(total: Spending, usage: Spending): Spending {
  const subscriptionCostUsd = (total.subscriptionCostUsd ?? 0) + (usage.subscriptionCostUsd ?? 0);
  return {
    ...sumUsage([total, usage]),
    knownCostUsd: total.knownCostUsd + usage.knownCostUsd,
    ...((total.estimated || usage.estimated) && { estimated: true }),
    ...(subscriptionCostUsd > 0 && { subscriptionCostUsd }),
  };
}

/** Whether the run has made something that the person has neither in their files nor on a branch. */
export function hasUnappliedWork({ checkpoint, applied, branched, origin }: Branch): boolean {
  return checkpoint !== (applied ?? personsBase(origin).commit) && checkpoint !== branched;
}

function describeTestChange({ file, what, reason }: TestChange): string {
  return oneLine(`${file} ${what}. ${reason}`, 800);
}
