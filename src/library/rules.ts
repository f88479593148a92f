import { existsSync, realpathSync } from "node:fs";
import type { Config } from "../config/schema.ts";
import type { Rules } from "../ratchet/rules.ts";
import { isWithin } from "../system/files.ts";
import { type Project, pathInProject } from "../workspace/project.ts";
import type { RuleOptions } from "./options.ts";
import { checksOf, rootedGlobs } from "./project.ts";

/** `briefs` are files that say what is wanted, such as a PRD. Those in the project are protected. */
export function rulesOf(project: Project, config: Config, options: RuleOptions, briefs: (string | undefined)[]): Rules {
  const globs = (name: "protect" | "unprotect"): string[] => [
    ...rootedGlobs(project, project.home, config[name]),
    ...rootedGlobs(project, project.cwd, options[name]),
  ];
  const ownBriefs = briefs
    .flatMap((file) => (file && existsSync(file) ? realpathSync.native(file) : []))
    .filter((file) => isWithin(project.root, file))
    .map((file) => pathInProject(project, file));
  return {
    checks: checksOf(project, config, options.check),
    holdout: null,
    allowFailing: options.allowFailing ?? [],
    protect: [...globs("protect"), ...ownBriefs],
    unprotect: globs("unprotect"),
  };
}
