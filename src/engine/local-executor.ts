import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { Config } from "../config/schema.ts";
import { removeFolder } from "../system/files.ts";
import type { Secrets } from "../system/redact.ts";
import { interruptible } from "../system/run-process.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { castingOf } from "./calls/casting.ts";
import type { Activity } from "./events.ts";
import type { Records } from "./records/records.ts";
import { maskTranscripts } from "./records/transcripts.ts";
import type { AnyTask, Executor, StepRequest, TaskContext } from "./task.ts";

export interface Machine {
  workspace: Workspace | null;
  config: Config;
  records: Records;
  sandbox: Sandbox | null;
  secrets: Secrets;
  /** Files that only the holdout may read. */
  holdout: string[];
  onActivity(activity: Activity): void;
}

/** Runs steps in this process, a limited number at a time. */
export function localExecutor(concurrency: number, machine: Machine): Executor {
  const { workspace, config, records, onActivity, holdout, secrets } = machine;
  const sandbox = machine.sandbox?.with({ hidden: holdout }) ?? null;
  const limit = pLimit(concurrency);

  async function execute(task: AnyTask, { key, input, timeoutMs }: StepRequest, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    let transcripts: string | undefined;
    const context: TaskContext = {
      project: records.project,
      ownFolder: workspace ? join(records.project.root, workspace.origin.subfolder) : records.project.cwd,
      get workspace() {
        if (!workspace) throw new Error(`The task "${task.name}" needs a workspace, which its loop has declined.`);
        return workspace;
      },
      config,
      secrets,
      castingOf: (role) => castingOf(config, role, records.project.home),
      timeoutMs,
      signal,
      sandbox,
      holdoutSandbox: machine.sandbox,
      transcripts() {
        transcripts = records.transcripts(key);
        records.create();
        removeFolder(transcripts);
        mkdirSync(transcripts, { recursive: true });
        return transcripts;
      },
      showActivity: (text, usage) => onActivity({ key, text: secrets.mask(text), usage }),
    };
    // `Steps` has typed this input against the task.
    const attempt = (): Promise<unknown> => interruptible(signal, async () => task.run(input as never, context));
    try {
      const first = attempt();
      await Promise.allSettled([first]);
      // A check whose output was deleted under it, as by `git clean`, has told nothing. A call is too dear to repeat.
      const isVoid = transcripts !== undefined && !existsSync(transcripts) && !task.name.startsWith("call");
      return await (isVoid && !signal.aborted ? attempt() : first);
    } finally {
      if (transcripts) maskTranscripts(transcripts, secrets);
      onActivity({ key, text: undefined });
    }
  }

  return { execute: (task, request, signal) => limit(execute, task, request, signal) };
}
