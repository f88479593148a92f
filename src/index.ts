// The library's face. All that is exported here is a promise, so add to it sparingly.

import type { LoopInput, Result } from "./api.ts";
import { Records } from "./engine/records/records.ts";
import type { Loop } from "./engine/run.ts";
import { goalOptions, prepareGoal } from "./library/goal.ts";
import { launchOf, planIterate } from "./library/iterate/iterate.ts";
import { iterateOptions } from "./library/iterate/options.ts";
import { ownLoopOptions, prepareOwnLoop } from "./library/own-loop.ts";
import { type Options, perform } from "./library/perform.ts";
import { prepareReflect, reflectOptions } from "./library/reflect.ts";
import { prepareResume, resumeOptions } from "./library/resume.ts";
import { prepareReview, reviewOptions } from "./library/review.ts";
import { prepareSkill, skillOptions } from "./library/skill.ts";
import { prepareVerify, verifyOptions } from "./library/verify.ts";
import type { GoalResult } from "./loops/goal/result.ts";
import type { IterateResult } from "./loops/iterate/result.ts";
import type { ReflectResult } from "./loops/reflect/result.ts";
import type { ReviewResult } from "./loops/review/result.ts";
import type { SkillResult } from "./loops/skill/result.ts";
import type { VerifyResult } from "./loops/verify/result.ts";
import { locateProject } from "./workspace/project.ts";

export { z } from "zod";
export * from "./api.ts";
export type { Case as Finding } from "./judging/ledger.ts";
export type { RunEvent } from "./library/perform.ts";
export type { GoalResult, IterateResult, ReflectResult, ReviewResult, SkillResult, VerifyResult };

export function goal(objective: string, options: Options<typeof goalOptions> = {}): Promise<GoalResult> {
  return perform(goalOptions, options, (given) => prepareGoal(objective, given));
}

export function review(
  paths: string | string[] = [],
  options: Options<typeof reviewOptions> = {},
): Promise<ReviewResult> {
  return perform(reviewOptions, options, (given) => prepareReview([paths].flat(), given));
}

export function verify(options: Options<typeof verifyOptions> = {}): Promise<VerifyResult> {
  return perform(verifyOptions, options, prepareVerify);
}

export function skill(folder: string, options: Options<typeof skillOptions> = {}): Promise<SkillResult> {
  return perform(skillOptions, options, (given) => prepareSkill(folder, given));
}

export function iterate(ids: "all" | string[], options: Options<typeof iterateOptions> = {}): Promise<IterateResult> {
  return perform(iterateOptions, options, async (given) => launchOf(await planIterate([ids].flat(), given)));
}

export function reflect(options: Options<typeof reflectOptions> = {}): Promise<ReflectResult> {
  return perform(reflectOptions, options, prepareReflect);
}

/** Runs a loop of your own, as `pawl run` does. */
export function runLoop(
  loop: Loop<LoopInput>,
  args: string[] = [],
  options: Options<typeof ownLoopOptions> = {},
): Promise<Result> {
  return perform(ownLoopOptions, options, (given) => prepareOwnLoop(loop, { args, file: null }, given));
}

/** `loop` is needed for a run that `runLoop` started. */
export function resume(
  run: string,
  { loop, ...options }: Options<typeof resumeOptions> & { loop?: Loop<LoopInput> } = {},
): Promise<Result> {
  return perform(resumeOptions, options, async (given) =>
    prepareResume(Records.find(await locateProject(given.cwd ?? "."), run), given, loop),
  );
}
