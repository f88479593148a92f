import type { Config } from "../config/schema.ts";
import { foldersDownTo, type Project } from "../workspace/project.ts";
import type { Inheritance } from "../workspace/workspace.ts";
import { DEFAULT_LIMITS, withLimits } from "./budget.ts";
import { defaultAgent } from "./calls/casting.ts";
import { agentsOfUnknownCost, requireAgents, requireKnownCost } from "./calls/preflight.ts";
import { promptOf } from "./calls/role.ts";
import type { Limits, RunManifest } from "./events.ts";
import type { Loop } from "./run.ts";
import { sandboxNoteOf } from "./sandbox.ts";

export interface NewRun<Input> extends Pick<RunManifest, "issue" | "pr"> {
  project: Project;
  config: Config;
  objective: string;
  input: Input;
  /** Defaults that suit this very job. They win over the loop's, and the config wins over them. */
  limits?: Partial<Limits>;
  /** What is left of a budget that several runs share. It wins over all. */
  allowance?: Partial<Limits>;
  /** What the project and the user have learned, as Markdown. */
  lessons?: string;
  /** In place of the person's files. */
  inherited?: Inheritance;
  /** In place of `.pawl/runs`, for a run that must leave nothing in the project. */
  recordsFolder?: string;
}

/** Refuses whatever can be known to be wrong before a run starts. */
export function manifestOf<Input>(loop: Loop<Input>, request: NewRun<Input>): Omit<RunManifest, "run" | "origin"> {
  const { project, objective, input } = request;
  const roles = loop.roles(input);
  const folders = foldersDownTo(project.cwd, project);
  const config = { ...request.config, agent: roles.length > 0 ? defaultAgent(request.config, folders) : undefined };
  // With no agent and no worktree there is nothing to confine.
  if (roles.length === 0 && loop.needsWorkspace === false) config.sandbox = false;
  if (config.limits.maxCost !== undefined) requireKnownCost(config, roles, project.home);
  if (config.executor?.type !== "temporal") requireAgents(config, roles, project.home);
  return {
    loop: loop.name,
    objective,
    input,
    config,
    limits: {
      ...withLimits(DEFAULT_LIMITS, { ...loop.limits, ...request.limits, ...config.limits }),
      ...request.allowance,
    },
    unpriced: agentsOfUnknownCost(config, roles, project.home),
    sandbox: sandboxNoteOf(config),
    prompts: Object.fromEntries(roles.map((role) => [role.name, promptOf(role, project.home)])),
    lessons: request.lessons ?? "",
    issue: request.issue,
    pr: request.pr,
  };
}
