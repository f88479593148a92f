import { relative, resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import type { NewRun } from "../engine/manifest.ts";
import type { RunState } from "../engine/records/state.ts";
import type { Loop } from "../engine/run.ts";
import type { Rules } from "../ratchet/rules.ts";
import type { Issue, ListedIssue } from "../workspace/github/issues.ts";
import type { Project } from "../workspace/project.ts";
import type { StartingFiles } from "../workspace/starting-files.ts";
import type { Inheritance } from "../workspace/workspace.ts";
import type { InFolder, OptionsOf } from "./flags.ts";
import type { AGENT_FLAGS, LIMIT_FLAGS, RESUME_FLAGS } from "./shared-flags.ts";

/** What a person has typed, or a program has called. */
export interface CommandRequest<Options> {
  /** The arguments. */
  words: string[];
  options: Options;
  /** The roles of all built-in loops. */
  roleNames: readonly string[];
  /** The project, and its config with these options laid over it. `--agent` and `--model` cast the lead role. */
  openProject(options: ProjectOptions, leadRole?: string): Promise<ConfiguredProject>;
}

export type ProjectOptions = OptionsOf<typeof AGENT_FLAGS & typeof LIMIT_FLAGS> & { sandbox?: boolean; from?: string };

/** A project as a new run finds it. */
export interface StartingProject extends Project {
  /** For what a command reads of the project before its run has a worktree. */
  files: StartingFiles;
  /** The run that `--from` names. */
  earlier?: { inheritance: Required<Inheritance>; rules: Rules | undefined };
}

export interface ConfiguredProject {
  project: StartingProject;
  config: Config;
}

/** A run whose input has been read and found sound. Nothing has been started or written. */
export interface RunPlan<Input> extends Omit<NewRun<Input>, "lessons" | "recordsFolder"> {
  kind: "run";
  project: Project & Pick<StartingProject, "earlier">;
  loop: Loop<Input>;
  /** For standard error. */
  warnings?: string[];
  /** For what comes before or after the run and has no place in its journal, such as a lock. */
  around?(start: (recordsFolder?: string) => Promise<EndedRun>): Promise<EndedRun>;
}

/** Issues that are each to be a run. Nothing has been started or written. */
export interface QueuePlan {
  kind: "queue";
  /** The run of each, but for its objective. */
  each: RunPlan<unknown>;
  issues: ListedIssue[];
  /** One issue was named, so that its run is the result. */
  isSingle: boolean;
  /** Where the project's pull requests are, if it is on GitHub. */
  repository: string | undefined;
  objectiveOf(issue: Issue): string;
  /** The options with which an unfinished run can go on. */
  amendments: OptionsOf<typeof RESUME_FLAGS>;
  /** The others. Where they differ from an earlier run's, that is no run of this job. */
  fixed: object;
  /** The loop's own part of the result. */
  fields: object;
  /** For standard error. */
  warnings?: string[];
}

/** The plan of a run of this loop. */
export type PlanFor<Planned> = Planned extends Loop<infer Input> ? RunPlan<Input> : never;

export interface EndedRun {
  state: RunState;
  /** Where its records and saved files are. */
  folder: string;
}

/** What a command has to say that needed no run. */
export interface Printout {
  kind: "printout";
  /** Safe for a terminal. */
  text: string;
  json: object;
  /** For standard error. */
  warnings?: string[];
}

export type Prepared = RunPlan<unknown> | QueuePlan | Printout;

/** A path of the options, as this process must name it. On the command line it stays as it was typed. */
export function fromCwd<Path extends string | undefined>({ cwd }: InFolder, path: Path): string | Path {
  return path === undefined || cwd === undefined ? path : relative("", resolve(cwd, path)) || ".";
}
