import { messageOf } from "../system/errors.ts";
import type { Entry, UnfinishedWork } from "./events.ts";
import type { Recorder } from "./records/recorder.ts";
import { addCall, NOTHING_SPENT, type Spending } from "./records/state.ts";
import { Divergence } from "./replay.ts";
import { unscopedKey } from "./restart/keys.ts";
import type { Steps } from "./steps.ts";
import type { StrandControl } from "./strands.ts";

/** What became of a strand. */
export interface StrandEnd {
  kind: "finished" | "ended" | "failed";
  /** The signal's reason, or the error. */
  reason: string;
  /** For each role that it called: the last agent to play it, and what all its calls spent. */
  roles: Record<string, { agent: string; usage: Spending }>;
  /** The latest work of a call that was cut short. */
  unfinished: UnfinishedWork | null;
}

/**
 * Where a strand breaks off is chance, so its end is a step. A replay that holds this step gives the strand what it
 * had come to, and breaks it off there again.
 */
export async function playStrand(
  key: string,
  { isDispensable, spareMs, ...control }: StrandControl,
  work: () => Promise<void>,
  { steps, recorder }: { steps: Steps; recorder: Recorder },
): Promise<StrandEnd> {
  const endKey = `${key}/end`;
  const over = new AbortController();
  const ends = spareMs ? [control.signal, recorder.budget.nearingEnd(spareMs, over.signal)] : [control.signal];
  const signal = steps.replay.has(endKey) ? AbortSignal.abort() : AbortSignal.any(ends);
  const working = steps.strands.within(key, { ...control, signal }, work).finally(() => over.abort());
  const ending = await working.then(
    () => ({ kind: "finished", reason: "" }) as const,
    (error: unknown) => {
      if (error instanceof Divergence) throw error;
      if (signal.aborted) return { kind: "ended", reason: messageOf(signal.reason) } as const;
      if (!isDispensable()) throw error;
      return { kind: "failed", reason: messageOf(error) } as const;
    },
  );
  const run = async (): Promise<StrandEnd> => ({ ...ending, ...accountOf(key, recorder.entries) });
  return steps.take(endKey, { name: "strand-end", run }, null);
}

function accountOf(key: string, entries: readonly Entry[]): Pick<StrandEnd, "roles" | "unfinished"> {
  // A restart takes over the work of the calls before it, and so their cost.
  const own = entries.filter((entry) => "key" in entry && unscopedKey(entry.key).startsWith(`${unscopedKey(key)}/`));
  const roles: StrandEnd["roles"] = {};
  // A call that began more often than it finished has lost its driver or its worker, and what it spent is unknown.
  const unaccounted = new Map<string, number>();
  for (const entry of own) {
    if (entry.type !== "call-started" && entry.type !== "call-finished") continue;
    const { role, agent } = entry;
    const usage = roles[role]?.usage ?? NOTHING_SPENT;
    roles[role] = { agent, usage: entry.type === "call-finished" ? addCall(usage, entry) : usage };
    unaccounted.set(role, (unaccounted.get(role) ?? 0) + (entry.type === "call-started" ? 1 : -1));
  }
  const hasLostCall = own.some(({ type }) => type === "call-lost");
  for (const [role, account] of Object.entries(roles)) {
    if (hasLostCall || unaccounted.get(role)) account.usage = { ...account.usage, costUsd: null };
  }
  const salvaged = own.findLast((entry) => entry.type === "work-salvaged");
  return { roles, unfinished: salvaged ? { ref: salvaged.ref, commit: salvaged.commit } : null };
}
