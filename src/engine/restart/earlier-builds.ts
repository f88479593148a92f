import { z } from "zod";
import type { History } from "../../workspace/history.ts";
import { blockedReason } from "../calls/reply.ts";
import type { EarlierBuild, Entry } from "../events.ts";

/** All that is ever read of a step that another pawl wrote. A call that does not fit it is merely made again. */
const callOutput = z.object({
  result: z.object({ reply: z.string().default("") }),
  work: z.object({ commit: z.hex(), changed: z.array(z.string()) }),
});

/**
 * The work that write roles have been paid for: for each job the latest, unless its builder gave up, or it was rolled
 * back and the run has moved on. `paidRound` is the last round in which any finished.
 */
export async function earlierBuilds(
  entries: readonly Entry[],
  history: History,
): Promise<{ builds: EarlierBuild[]; paidRound: number }> {
  const byJob = new Map<string, EarlierBuild & { key: string }>();
  const started = new Map<string, { role: string; label?: string; round: number }>();
  const rolledBack: string[] = [];
  let [round, paidRound] = [0, 0];

  for (const entry of entries) {
    if (entry.type === "round-started") round = entry.round;
    if (entry.type === "call-started") started.set(entry.key, { role: entry.role, label: entry.label, round });
    if (entry.type === "attempt" && entry.verdict === "rolled-back") rolledBack.push(`${entry.key}/`);
    // The best of them is in the checkpoint, and the rest have lost.
    if (entry.type === "builders") for (const [job, { label }] of byJob) if (label) byJob.delete(job);
    if (entry.type !== "step-finished") continue;
    const call = started.get(entry.key);
    const output = call && callOutput.safeParse(entry.output).data;
    if (!call || !output) continue;

    paidRound = Math.max(paidRound, call.round);
    const { commit, changed } = output.work;
    const { reply } = output.result;
    const subject = changed.length > 0 ? await history.subjectOf(commit) : undefined;
    if (subject === undefined) continue;
    const job = `${call.role} ${call.label} ${subject}`;
    if (blockedReason(reply) === undefined) byJob.set(job, { ...call, key: entry.key, subject, commit, reply });
    else byJob.delete(job);
  }

  const builds = [...byJob.values()]
    .filter((build) => build.round === round || !rolledBack.some((attempt) => build.key.startsWith(attempt)))
    .map(({ key: _, ...build }) => build);
  return { builds, paidRound };
}
