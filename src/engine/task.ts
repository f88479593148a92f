import type { Usage } from "../agents/agent.ts";
import type { Config } from "../config/schema.ts";
import type { Secrets } from "../system/redact.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ProcessBounds } from "../workspace/worktree.ts";
import type { Casting } from "./calls/casting.ts";
import type { AnyRole } from "./calls/role.ts";

/** Work with effects: JSON in, JSON out. It may run twice, so it starts from a commit that its input names. */
export interface Task<Input, Output> {
  name: string;
  run(input: Input, context: TaskContext): Promise<Output>;
  /** The part of the input that a result depends on, where the rest may differ after a resume. */
  identity?(input: Input): unknown;
  /** What it needs on another machine. Without that it runs beside its loop. */
  luggage?(input: Input): Luggage | undefined;
  /** What comes back from there besides its output and its transcripts. */
  yields?(output: Output, input: Input): Luggage;
}

export interface Luggage {
  commits?: string[];
  folders?: string[];
  /** The person's own files and folders that those were copied from. */
  ownPaths?: string[];
}

/** What the machine that runs a task gives it. The bounds are for each process that the task starts. */
export interface TaskContext extends ProcessBounds {
  project: Project;
  /** Where among their own files the person started the run. */
  ownFolder: string;
  readonly workspace: Pick<Workspace, "origin" | "source" | "history" | "borrow" | "takeAlong" | "ref" | "setBranch">;
  /** The same as `sandbox`, but that it can read the holdout. */
  holdoutSandbox: ProcessBounds["sandbox"];
  config: Config;
  /** For what a task sends or writes by itself. Its output and its transcripts are masked for it. */
  secrets: Secrets;
  castingOf(role: AnyRole): Casting;
  /** The folder for the step's prompt and output. Each call empties it. */
  transcripts(): string;
  showActivity(text: string, usage?: Usage): void;
}

export type AnyTask = Task<never, unknown>;

/** One step, in a form that can travel. */
export interface StepRequest {
  run: string;
  key: string;
  task: string;
  input: unknown;
  timeoutMs: number;
}

/** Runs the steps that the journal has no result for. */
export interface Executor {
  execute(task: AnyTask, request: StepRequest, signal: AbortSignal): Promise<unknown>;
  close?(): Promise<void>;
}
