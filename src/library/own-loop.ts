import { z } from "zod";
import type { LoopInput } from "../api.ts";
import type { OptionsOf } from "../command/flags.ts";
import { rulesOf } from "../command/rules.ts";
import { LIMIT_FLAGS, type OWN_LOOP_FLAGS } from "../command/shared-flags.ts";
import { Halt } from "../engine/halt.ts";
import { Divergence } from "../engine/replay.ts";
import type { Loop } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import { type Launch, launchOf } from "./launch.ts";
import { limitsGiven, readOptions } from "./options.ts";
import { openProject } from "./project.ts";

/** These have been refused from the first release on. The list never grows, since a person may have taken any other. */
const RESERVED_NAMES = ["goal", "review", "verify", "skill", "iterate", "reflect"];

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
  options: OptionsOf<typeof OWN_LOOP_FLAGS>,
): Promise<Launch> {
  if (!isLoop(loop)) throw new PawlError("usage", "That is no loop.", "Make one with `defineLoop({ … })`.");
  if (!z.array(z.string()).safeParse(args).success)
    throw new PawlError("usage", "A loop's arguments must be a list of strings.");
  if (!/^[\w-]+$/.test(loop.name) || RESERVED_NAMES.includes(loop.name)) {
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
  return launchOf({ kind: "run", loop: ready, project, config, objective, input });
}

/** Nothing type-checks a loop's file, so its limits and its outcome are checked here. */
export function validated(loop: Loop<LoopInput>): Loop<LoopInput> {
  return {
    ...loop,
    limits: limitsGiven(readOptions(LIMIT_FLAGS, loop.limits ?? {})),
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
