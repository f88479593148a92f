// The slips that are easily made in a loop of one's own, told in its author's terms. Nothing type-checks such a file.
import type { AnyRole } from "../engine/calls/role.ts";
import { Halt } from "../engine/halt.ts";
import type { Run } from "../engine/run.ts";
import type { AnyTask } from "../engine/task.ts";
import { PawlError } from "../system/errors.ts";

/** Has this run refuse a step that it could not take, or could not replay. */
export function watchForSlips(run: Run, tasks: readonly AnyTask[]): void {
  const [step, ask, build] = [run.step.bind(run), run.ask.bind(run), run.build.bind(run)];
  const keys = new Set<string>();

  /** A repeated key works until the first resume, when both steps would get one's result. */
  async function once<Result>(key: string, take: () => Promise<Result>): Promise<Result> {
    if (keys.has(key)) refuse(`Two steps have the key "${key}".`, "Give each step, and each round, one of its own.");
    keys.add(key);
    try {
      return await take();
    } catch (error) {
      keys.delete(key);
      throw error;
    }
  }

  function requireRole({ name }: AnyRole): void {
    if (Object.hasOwn(run.charter.prompts, name)) return;
    refuse(`The loop does not declare the role "${name}".`, "List it in `roles`, and start a new run.");
  }

  run.step = async (key, task, input) => {
    if (!tasks.some(({ name }) => name === task.name))
      refuse(`The loop does not declare the task "${task.name}".`, "List it in `tasks`.");
    return await once(key, () => step(key, task, input));
  };
  run.ask = async (key, role, facts, at, schema) => {
    requireRole(role);
    if (typeof at !== "object" || typeof schema?.safeParse !== "function") {
      const hint = "Call it as in `run.ask(key, role, facts, run.origin.base, z.object({ … }))`.";
      refuse(`Step ${key} needs the files to read, or null, and then a schema.`, hint);
    }
    return await once(key, () => ask(key, role, facts, at, schema));
  };
  run.build = async (key, role, facts, at, message) => {
    requireRole(role);
    return await once(key, () => build(key, role, facts, at, message));
  };
}

/** Adds the line of the loop's file that an unforeseen error came through. */
export function located(error: unknown, file: string | null): unknown {
  if (file === null || !(error instanceof Error) || error instanceof Halt || "code" in error) return error;
  const line = /^\d+/.exec(error.stack?.split(`${file}:`)[1] ?? "")?.[0];
  return line ? new PawlError("surroundings", error.message, `See ${file}:${line}.`) : error;
}

function refuse(message: string, hint: string): never {
  throw new PawlError("usage", message, hint);
}
