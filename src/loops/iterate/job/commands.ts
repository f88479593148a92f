import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Run, Snapshot, Task } from "../../../api.ts";
import { passes, runCheck } from "../../../checks/check.ts";
import { describeFailure } from "../../../checks/describe.ts";
import { pathInProject } from "../../../workspace/project.ts";
import type { Work } from "../../../workspace/worktree.ts";
import type { Step } from "../workflow/document.ts";

/** What one of the workflow's commands did. */
export interface CommandRun {
  name: string;
  command: string;
  /** Its output, if it failed. */
  failure: string;
  changed: string[];
}

/** pawl cannot stop a builder between two instructions, so a command goes before them all or after them all. */
export function isBeforeBuilder(steps: readonly Step[], step: Step): boolean {
  return steps.indexOf(step) < steps.findIndex(({ kind }) => kind === "instruction");
}

export function commandsAmong(steps: readonly Step[], when: "before" | "after"): Step[] {
  return steps.filter((step) => step.kind === "command" && isBeforeBuilder(steps, step) === (when === "before"));
}

/** Runs each on the files that the one before left. What they change, as a formatter does, becomes part of the work. */
export async function runCommands(
  run: Run,
  key: string,
  steps: Step[],
  start: Snapshot,
): Promise<{ files: Snapshot; commands: CommandRun[] }> {
  const commands: CommandRun[] = [];
  let files = { commit: start.commit, tree: start.tree };
  for (const [index, { name, text: command }] of steps.entries()) {
    const { failure, left } = await run.step(`${key}/${index + 1}`, commandTask, { command, at: files });
    commands.push({ name, command, failure, changed: left.changed });
    files = { commit: left.commit, tree: left.tree };
  }
  return { files, commands };
}

const commandTask: Task<{ command: string; at: Snapshot }, { failure: string; left: Work }> = {
  name: "workflow-command",
  run: ({ command, at }, context) =>
    context.workspace.borrow("agent", at.commit, async (worktree) => {
      const { project, timeoutMs, signal, sandbox } = context;
      context.showActivity(`workflow: ${command}`);
      const unprepared = await worktree.setUp(at.commit, context);
      if (unprepared) return { failure: unprepared, left: { ...at, changed: [], dropped: [] } };
      const folder = pathInProject(project, project.home);
      mkdirSync(join(worktree.root, folder), { recursive: true });
      const logFile = join(context.transcripts(), "command.log");
      const site = { worktree, projectRoot: project.root, reachedCommands: [], logFile, timeoutMs, signal, sandbox };
      const result = await runCheck({ command, folder }, site);
      return {
        failure: passes(result) ? "" : describeFailure(result, 2000),
        left: await worktree.commit(at, `Run ${command}`),
      };
    }),
};
