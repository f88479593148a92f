import type { Config } from "../../config/schema.ts";
import type { Iterate } from "../../loops/iterate/input.ts";
import { PawlError } from "../../system/errors.ts";
import type { Project } from "../../workspace/project.ts";
import type { LoopFlags } from "../flags.ts";
import type { RuleFlags } from "../rules.ts";

export interface IterateFlags extends LoopFlags, RuleFlags {
  prd?: string;
  tag?: string;
  dryRun?: boolean;
  rubric?: string;
  target: number;
  attempts?: string;
  optimize: boolean;
  approve?: string;
  reject?: string;
  prove?: string;
  maxTrials?: string;
  seed?: string;
}

export interface Setting {
  project: Project;
  config: Config;
}

/** The ids that were typed. To build everything is dear, so that has to be said. */
export function namesOf(typed: string[], { dryRun, prove }: IterateFlags): string[] | "all" {
  const names = typed.flatMap((word) => word.split(",")).filter(Boolean);
  const hint = "`pawl iterate all` builds all that is open, `pawl iterate 3 5` only those, and --dry-run lists them.";
  if (names.length === 0 && !dryRun && prove === undefined) throw new PawlError("usage", "Say what to build.", hint);
  const isAll = names.some((name) => name.toLowerCase() === "all");
  if (isAll && names.length > 1) throw new PawlError("usage", "Give either `all` or ids.", hint);
  return isAll || names.length === 0 ? "all" : names;
}

export function amountOf(flag: string, typed: string, least: number): number {
  if (/^\d{1,6}$/.test(typed) && Number(typed) >= least) return Number(typed);
  throw new PawlError("usage", `${flag} takes a whole number from ${least} to 999999.`);
}

/** `maxRounds` is the default that suits the job. The engine is loaded only here, since a dry run needs none. */
export async function launch(
  setting: Setting,
  objective: string,
  input: Iterate,
  maxRounds: number,
  flags: IterateFlags,
): Promise<number> {
  const [{ startRun }, { iterateLoop }, { attend }] = await Promise.all([
    import("../../engine/start.ts"),
    import("../../loops/iterate/iterate.ts"),
    import("../attend.ts"),
  ]);
  const loop = { ...iterateLoop, limits: { ...iterateLoop.limits, maxRounds } };
  return attend((observer) => startRun(loop, { ...setting, objective, input }, observer), flags);
}
