import type { Measure } from "../checks/guard/measure.ts";
import type { Run } from "../engine/run.ts";
import type { Rules } from "./rules.ts";
import { benchmarkFilesTask, holdoutFilesTask, reachTask } from "./tasks.ts";

/** Finds what the work is measured by at a commit. */
export async function measureAt(run: Run, key: string, commit: string, rules: Rules): Promise<Measure> {
  const { holdout, benchmark, protect, unprotect } = rules;
  const checks = holdout ? [...rules.checks, holdout] : rules.checks;
  const reach = await run.step(key, reachTask, { commit, checks });
  const others = [...rules.checks, ...(benchmark?.commands ?? [])];
  const hidden = holdout ? await run.step(`${key}/holdout`, holdoutFilesTask, { commit, holdout, checks: others }) : [];
  const measure = { commit, checks, reach, hidden, writtenFirst: [], protect, unprotect };
  if (!benchmark) return measure;
  const { scripts, tools, ...files } = await run.step(`${key}/benchmark`, benchmarkFilesTask, { commit, benchmark });
  return {
    ...measure,
    reach: { ...reach, scripts: [...reach.scripts, ...scripts], tools: [...reach.tools, ...tools] },
    benchmark: { ...benchmark, ...files },
  };
}

/** The measure at a later commit, with what has been lifted and locked since the start. */
export async function measureAgain(
  run: Run,
  key: string,
  commit: string,
  rules: Rules,
  { unprotect, writtenFirst }: Measure,
): Promise<Measure> {
  return { ...(await measureAt(run, `${key}/reach`, commit, { ...rules, unprotect })), writtenFirst };
}
