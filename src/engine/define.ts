import type { AnyRole, Role } from "./calls/role.ts";
import type { Loop } from "./run.ts";

export interface LoopDefinition<Input> extends Omit<Loop<Input>, "roles" | "tasks"> {
  /** Every role that it calls. Their prompts are frozen when a run starts. */
  roles?: AnyRole[] | Loop<Input>["roles"];
  /** Every task that it gives to `run.step`. */
  tasks?: Loop<Input>["tasks"];
}

interface RoleDefinition<Facts> extends Omit<Role<Facts>, "prompt" | "facts"> {
  /** Plain text, which `.pawl/roles/<name>.md` may replace. */
  instructions: string;
  /** A Liquid template over the facts of one call. The filter `fenced` keeps others' text from passing for yours. */
  brief?: string;
}

export function defineLoop<Input>({ roles = [], tasks = [], ...rest }: LoopDefinition<Input>): Loop<Input> {
  return { ...rest, tasks, roles: Array.isArray(roles) ? () => roles : roles };
}

export function defineRole<Facts = object>({ instructions, brief = "", ...rest }: RoleDefinition<Facts>): Role<Facts> {
  return { ...rest, prompt: `${instructions}\n<!-- brief -->\n${brief}` };
}
