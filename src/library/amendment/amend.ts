import { join } from "node:path";
import type { OptionsOf } from "../../command/flags.ts";
import { rootedGlobs } from "../../command/rules.ts";
import type { RESUME_FLAGS } from "../../command/shared-flags.ts";
import { rulesOfRun } from "../../command/stored-rules.ts";
import type { Entry } from "../../engine/events.ts";
import type { RunState } from "../../engine/records/state.ts";
import type { ResumeRequest } from "../../engine/resume.ts";
import { PawlError } from "../../system/errors.ts";
import type { Project } from "../../workspace/project.ts";
import { limitsGiven } from "../options.ts";
import { editedConfig } from "./config.ts";
import { describeChanges, withConfigEdits, withFlags } from "./rules.ts";

export type ResumeOptions = OptionsOf<typeof RESUME_FLAGS>;

/** What a run is to go by, given the flags of a resume and the config as it is today. */
export function amend(
  today: Project,
  state: RunState,
  entries: readonly Entry[],
  options: ResumeOptions,
): ResumeRequest {
  const { manifest } = state;
  // From where the run began, so that the command it printed works wherever it is pasted.
  const project = { ...today, cwd: join(today.root, manifest.origin?.subfolder ?? "") };
  const { config, keys, limits, problem } = editedConfig(project, manifest.config, options);
  const wishes = {
    config,
    input: manifest.input,
    changes: keys.length > 0 ? [`Taken from today's config: ${keys.join(", ")}`] : [],
    warning: problem,
    limits: { ...limits, ...limitsGiven(options) },
    unprotect: rootedGlobs(project, project.cwd, options.unprotect),
    changesMeasure: false,
    asksMore: false,
  };
  const before = rulesOfRun(manifest, entries);
  if (!before) {
    const { check, dropCheck, protect, allowFailing, allowOldFailures } = options;
    if (![check, dropCheck, protect, allowFailing, allowOldFailures].some(Boolean)) return wishes;
    throw new PawlError("usage", `Run ${manifest.run} holds no work to checks, so it has no such rule to change.`);
  }

  const rules = withFlags(withConfigEdits(before, project, manifest.config, config), project, options);
  if (rules.checks.length === 0 && before.checks.length > 0 && state.ending?.status !== "done") {
    throw new PawlError("usage", "That would leave the run with no check.", "Name another with --check.");
  }
  const changes = describeChanges(before, rules);
  return {
    ...wishes,
    input: changes.length > 0 ? { ...Object(manifest.input), rules } : manifest.input,
    changes: [...wishes.changes, ...changes],
    changesMeasure: changes.length > 0 || keys.includes("setup") || keys.includes("copy"),
    asksMore:
      options.check?.some(
        (typed) => !before.checks.some(({ command, mayStayRed }) => command === typed && !mayStayRed),
      ) ?? false,
  };
}
