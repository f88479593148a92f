import { join } from "node:path";
import { type Check, describeEnding, passes } from "../checks/check.ts";
import { runCheckIn } from "../engine/checks-task.ts";
import type { Task } from "../engine/task.ts";
import type { Snapshot } from "../workspace/history.ts";
import { editsMaking } from "../workspace/history.ts";

/** Work with what the formatters make of it, as one commit on `parent`. One that fails stops nothing. */
export const formatTask: Task<
  { work: Snapshot; parent: Snapshot; commands: Check[] },
  Snapshot & { failed: string[] }
> = {
  name: "format",
  luggage: ({ work, parent }) => ({ commits: [work.commit, parent.commit] }),
  yields: ({ commit }) => ({ commits: [commit] }),
  run: ({ work, parent, commands }, context) =>
    context.workspace.borrow("checks", work.commit, async (worktree) => {
      const { workspace } = context;
      if (await worktree.setUp(work.commit, context)) return { ...work, failed: [] };
      const folder = context.transcripts();
      const failed: string[] = [];
      for (const [index, command] of commands.entries()) {
        context.showActivity(`format: ${command.command}`);
        const logFile = join(folder, `format-${index + 1}.log`);
        const result = await runCheckIn(worktree, command, context, { logFile });
        if (!passes(result)) failed.push(`${command.command} (${describeEnding(result)})`);
      }
      const { tree, commit } = await worktree.commit(work, "Format");
      if (tree === work.tree) return { ...work, failed };
      const edits = editsMaking(await workspace.history.changes(work.commit, commit));
      return { ...(await workspace.history.amend(work, parent, edits)), failed };
    }),
};
