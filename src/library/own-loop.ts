import { z } from "zod";
import type { LoopInput } from "../api.ts";
import { Halt } from "../engine/halt.ts";
import { Divergence } from "../engine/replay.ts";
import type { Loop } from "../engine/run.ts";
import { startRun } from "../engine/start.ts";
import { PawlError } from "../system/errors.ts";
import { type Launch, limitOptions, limitsGiven, loopOptions, ruleOptions } from "./options.ts";
import { openProject } from "./project.ts";
import { readOptions } from "./read-options.ts";
import { ROLES_BY_LOOP } from "./roles.ts";
import { rulesOf } from "./rules.ts";

export const ownLoopOptions = loopOptions.extend(ruleOptions.shape);

const outcome = z.looseObject({
  status: z.enum(["done", "exhausted", "stalled", "blocked", "failed"]),
  reason: z.string(),
});

const callable = z.instanceof(Function);
const definedLoop = z.object({ name: z.string(), roles: callable, run: callable, tasks: z.array(z.unknown()) });

/** As far as the shape of functions can be checked. */
export function isLoop(value: unknown): value is Loop<LoopInput> {
  return definedLoop.safeParse(value).success;
}

export async function prepareOwnLoop(
  loop: Loop<LoopInput>,
  { args, file }: Omit<LoopInput, "rules">,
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
  const ready = validated(loop);
  const { project, config } = await openProject(options);
  const input = { args, file, rules: rulesOf(project, config, options, [file ?? undefined]) };
  const objective = args.join(" ") || loop.name;
  return (observer) => startRun(ready, { project, config, objective, input }, observer);
}

/** Nothing type-checks a loop's file, so its limits and its outcome are checked here. */
export function validated(loop: Loop<LoopInput>): Loop<LoopInput> {
  return {
    ...loop,
    limits: limitsGiven(readOptions(limitOptions.omit({ cwd: true }), loop.limits ?? {})),
    async run(run, input) {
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

/** Adds the line of the loop's file that an unforeseen error came through. */
function located(error: unknown, file: string | null): unknown {
  if (
    file === null ||
    !(error instanceof Error) ||
    error instanceof Halt ||
    error instanceof Divergence ||
    "code" in error
  )
    return error;
  const line = /^\d+/.exec(error.stack?.split(`${file}:`)[1] ?? "")?.[0];
  return line ? new PawlError("surroundings", error.message, `See ${file}:${line}.`) : error;
}
