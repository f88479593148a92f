// The library's face. All that is exported here is a promise, so add to it sparingly.

import type { LoopInput, Result } from "./api.ts";
import { OWN_LOOP_FLAGS, RESUME_FLAGS } from "./command/shared-flags.ts";
import { Records } from "./engine/records/records.ts";
import type { Loop } from "./engine/run.ts";
import { prepareOwnLoop } from "./library/own-loop.ts";
import { functionOf, type Options, perform } from "./library/perform.ts";
import { prepareResume } from "./library/resume.ts";
import * as loops from "./loops/index.ts";
import { locateProject } from "./workspace/project.ts";

export { z } from "zod";
export * from "./api.ts";
export type { Case as Finding } from "./judging/ledger.ts";
export type { RunEvent } from "./library/perform.ts";
// The results' types. Each declaration is hidden by the function of its name.
export type * from "./loops/index.ts";

export const goal = functionOf(loops.goal);
export const review = functionOf(loops.review);
export const verify = functionOf(loops.verify);
export const skill = functionOf(loops.skill);
export const iterate = functionOf(loops.iterate);
export const reflect = functionOf(loops.reflect);
export const optimize = functionOf(loops.optimize);

/** Runs a loop of your own, as `pawl run` does. */
export function runLoop(
  loop: Loop<LoopInput>,
  args: string[] = [],
  options: Options<typeof OWN_LOOP_FLAGS> = {},
): Promise<Result> {
  return perform(OWN_LOOP_FLAGS, options, (given) => prepareOwnLoop(loop, { args, file: null }, given));
}

/** `loop` is needed for a run that `runLoop` started. */
export function resume(
  run: string,
  { loop, ...options }: Options<typeof RESUME_FLAGS> & { loop?: Loop<LoopInput> } = {},
): Promise<Result> {
  return perform(RESUME_FLAGS, options, async (given) =>
    prepareResume(Records.find(await locateProject(given.cwd ?? "."), run), given, loop),
  );
}
