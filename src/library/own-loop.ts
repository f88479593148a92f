import { z } from "zod";
import type { Loop } from "../engine/run.ts";
import { startRun } from "../engine/start.ts";
import type { Rules } from "../ratchet/rules.ts";
import { RATCHET_TASKS } from "../ratchet/tasks.ts";
import { PawlError } from "../system/errors.ts";
import { type Launch, limitOptions, limitsGiven, loopOptions, ruleOptions } from "./options.ts";
import { readOptions } from "./read-options.ts";
import { ROLES_BY_LOOP } from "./roles.ts";
import { rulesOf } from "./rules.ts";
import { findSetting } from "./setting.ts";
import { located, watchForSlips } from "./slips.ts";

/** What a person's own loop is given. */
export interface OwnInput {
  /** The words after the loop's file. */
  args: string[];
  /** The checks and protections, for `Ratchet.start`. */
  rules: Rules;
  /** Where `pawl resume` finds the loop again. None if a program passed it in. */
  file: string | null;
}

export const ownLoopOptions = loopOptions.extend(ruleOptions.shape);

const outcome = z.looseObject({
  status: z.enum(["done", "exhausted", "stalled", "blocked", "failed"]),
  reason: z.string(),
});

const callable = z.instanceof(Function);
const definedLoop = z.object({ name: z.string(), roles: callable, run: callable, tasks: z.array(z.unknown()) });

/** As far as the shape of functions can be checked. */
export function isLoop(value: unknown): value is Loop<OwnInput> {
  return definedLoop.safeParse(value).success;
}

export async function prepareOwnLoop(
  loop: Loop<OwnInput>,
  { args, file }: Omit<OwnInput, "rules">,
  options: z.output<typeof ownLoopOptions>,
): Promise<Launch> {
  if (!isLoop(loop)) throw new PawlError("usage", "That is no loop.", "Make one with `defineLoop({ … })`.");
  if (!z.array(z.string()).safeParse(args).success)
    throw new PawlError("usage", "A loop's arguments must be a list of strings.");
  if (!/^[\w-]+$/.test(loop.name) || Object.hasOwn(ROLES_BY_LOOP, loop.name)) {
    throw new PawlError(
      "usage",
      `A loop cannot be named "${loop.name}".`,
      "Choose one word that no command of pawl's has.",
    );
  }
  const ready = equipped(loop);
  const { project, config } = await findSetting(options);
  const input = { args, file, rules: rulesOf(project, config, options, [file ?? undefined]) };
  const objective = args.join(" ") || loop.name;
  return (observer) => startRun(ready, { project, config, objective, input }, observer);
}

/** With the ratchet's tasks, and held to an outcome that the journal can take, since JavaScript would let it give any. */
export function equipped(loop: Loop<OwnInput>): Loop<OwnInput> {
  const tasks = [...loop.tasks, ...RATCHET_TASKS];
  return {
    ...loop,
    tasks,
    limits: limitsGiven(readOptions(limitOptions.omit({ cwd: true }), loop.limits ?? {})),
    async run(run, input) {
      watchForSlips(run, tasks);
      const ending = await Promise.resolve()
        .then(() => loop.run(run, input))
        .catch((error: unknown) => Promise.reject(located(error, input.file)));
      if (outcome.safeParse(ending).success) return ending;
      throw new Error(
        `The loop ${loop.name} must return a status and a reason, as in { status: "done", reason: "…" }.`,
      );
    },
  };
}
