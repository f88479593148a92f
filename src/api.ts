// All that a loop is written with. The built-in loops reach the engine through this file alone, and it is exported whole.
import { type AnyRole, BRIEF_MARK, type Role } from "./engine/calls/role.ts";
import type { Loop } from "./engine/run.ts";
import { refereeRole } from "./ratchet/referee.ts";
import type { Rules } from "./ratchet/rules.ts";

export type { AgentEvent, CallResult, FailureKind } from "./agents/agent.ts";
export type { Check } from "./checks/check.ts";
export type { Standing } from "./checks/standing.ts";
export type { Gauges } from "./engine/budget.ts";
export type { Delivery } from "./engine/calls/calls.ts";
export type { Casting } from "./engine/calls/casting.ts";
export type { Role } from "./engine/calls/role.ts";
export { defineScratchVenue, type ScratchStage } from "./engine/calls/scratch-venue.ts";
export { defineVenue, type Stage } from "./engine/calls/venue.ts";
export type {
  BuilderRecord,
  Limits,
  NextCommand,
  Outcome,
  Restart,
  Status,
  Steering,
  TrialRecord,
} from "./engine/events.ts";
export { isExhaustion } from "./engine/halt.ts";
export type { StrandEnd } from "./engine/play-strand.ts";
export type { Loop, Run } from "./engine/run.ts";
export type { Task, TaskContext } from "./engine/task.ts";
export type { IssueResult, Result } from "./engine/views/result.ts";
export type { Acceptance, Attempt, Candidate } from "./ratchet/attempt.ts";
export { type Assignment, Builder, builderRole } from "./ratchet/builder.ts";
export { type Drafting, Ratchet } from "./ratchet/ratchet.ts";
export type { Rules } from "./ratchet/rules.ts";
export { PawlError } from "./system/errors.ts";
export type { Snapshot } from "./workspace/history.ts";
export type { Work } from "./workspace/worktree.ts";

/** What `pawl run` and `runLoop` give a loop. */
export interface LoopInput {
  /** The words after the loop's file. */
  args: string[];
  /** The checks and protections, for `Ratchet.start`. */
  rules: Rules;
  /** Where `pawl resume` finds the loop again. None if a program passed it in. */
  file: string | null;
}

interface LoopDefinition<Input> extends Omit<Loop<Input>, "roles" | "tasks"> {
  roles?: AnyRole[] | Loop<Input>["roles"];
  tasks?: Loop<Input>["tasks"];
}

interface RoleDefinition<Facts> extends Omit<Role<Facts>, "prompt" | "facts"> {
  /** Plain text, which `.pawl/roles/<name>.md` may replace. */
  instructions: string;
  /** A Liquid template over the facts of one call. The filter `fenced` keeps others' text from passing for yours. */
  brief?: string;
}

export function defineLoop<Input = LoopInput>({ roles = [], tasks = [], ...rest }: LoopDefinition<Input>): Loop<Input> {
  const rolesFor = (input: Input): AnyRole[] => {
    const own = Array.isArray(roles) ? roles : roles(input);
    // The ratchet calls the referee for any loop that builds.
    const builds = rest.needsWorkspace !== false && own.some(({ access }) => access === "write");
    return builds && !own.some(({ name }) => name === refereeRole.name) ? [...own, refereeRole] : own;
  };
  return { ...rest, tasks, roles: rolesFor };
}

export function defineRole<Facts = object>({ instructions, brief = "", ...rest }: RoleDefinition<Facts>): Role<Facts> {
  return { ...rest, prompt: `${instructions}\n${BRIEF_MARK}\n${brief}` };
}
