import { mkdirSync, rmSync } from "node:fs";
import pLimit from "p-limit";
import type { Config } from "../config/schema.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Activity } from "./events.ts";
import type { Records } from "./records.ts";
import type { AnyTask, Executor, StepRequest, TaskContext } from "./task.ts";

export interface Machine {
  workspace: Workspace | null;
  config: Config;
  records: Records;
  onActivity(activity: Activity): void;
}

/** Runs steps in this process, a limited number at a time. */
export function localExecutor(tasks: readonly AnyTask[], concurrency: number, machine: Machine): Executor {
  const { workspace, config, records, onActivity } = machine;
  const limit = pLimit(concurrency);

  async function execute({ key, task: name, input, timeoutMs }: StepRequest, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const task = tasks.find((known) => known.name === name);
    if (!task) throw new Error(`The loop does not declare the task "${name}".`);
    const context: TaskContext = {
      project: records.project,
      get workspace() {
        if (!workspace) throw new Error(`The task "${name}" needs a workspace, which its loop has declined.`);
        return workspace;
      },
      config,
      timeoutMs,
      signal,
      transcripts() {
        const folder = records.transcripts(key);
        rmSync(folder, { recursive: true, force: true });
        mkdirSync(folder, { recursive: true });
        return folder;
      },
      showActivity: (text, usage) => onActivity({ key, text, usage }),
    };
    try {
      // `Steps` has typed this input against the task of that name.
      return await task.run(input as never, context);
    } finally {
      onActivity({ key, text: undefined });
    }
  }

  return { execute: (request, signal) => limit(execute, request, signal) };
}
