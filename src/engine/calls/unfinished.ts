import { fillTemplate } from "../../system/template.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Entry, JournalEvent, UnfinishedWork } from "../events.ts";
import type { RunState } from "../records/state.ts";
import { unscopedKey } from "../restart/keys.ts";
import type { Task, TaskContext } from "../task.ts";
import note from "./unfinished.md";

const MAX_NAMED = 3;

/** What earlier calls for the same job as the call `key` left unfinished, the latest first. */
export function unfinishedBefore(key: string, entries: readonly Entry[]): UnfinishedWork[] {
  const job = jobOf(key);
  return entries
    .flatMap((entry) => (entry.type === "work-salvaged" && jobOf(entry.key) === job ? entry : []))
    .map(({ ref, commit }) => ({ ref, commit }))
    .slice(-MAX_NAMED)
    .reverse();
}

/**
 * The note is added as the call is made, and is no part of its question. A stopped call is made again under its own
 * key, so a question that told of it could not be replayed.
 */
export function withUnfinishedWork(prompt: string, unfinished: readonly UnfinishedWork[]): string {
  if (unfinished.length === 0) return prompt;
  return `${prompt}\n${fillTemplate(note, { refs: unfinished.map(({ ref }) => ref) })}\n`;
}

/** Gives the work of a call that was cut short its ref. */
export async function keepUnfinished(workspace: TaskContext["workspace"], commit: string): Promise<UnfinishedWork> {
  const ref = workspace.ref(`unfinished/${commit.slice(0, 12)}`);
  await workspace.history.setRef(ref, commit);
  return { ref, commit };
}

/** The same beside the loop, for work that has come from a worker. */
export const keepUnfinishedTask: Task<string, UnfinishedWork> = {
  name: "keep-unfinished",
  run: (commit, { workspace }) => keepUnfinished(workspace, commit),
};

/** Keeps what the calls of a driver that was killed have left in their worktrees. Resolves to the events to record. */
export async function salvageOpenCalls(workspace: Workspace, { openCalls }: RunState): Promise<JournalEvent[]> {
  const events: JournalEvent[] = [];
  for (const worktree of openCalls.size > 0 ? await workspace.agentsWorktrees() : []) {
    const call = worktree.occupant;
    if (!call || !openCalls.has(call.key)) continue;
    const { commit, tree } = await worktree.commit(call.at, call.message);
    if (tree === call.at.tree) continue;
    events.push({ type: "work-salvaged", key: call.key, ...(await keepUnfinished(workspace, commit)) });
    await worktree.handBack(call.at.commit);
  }
  return events;
}

/** A call's key without the number of its try, and without the restart that it is part of. */
function jobOf(key: string): string {
  return unscopedKey(key).replace(/\/\d+$/, "");
}
