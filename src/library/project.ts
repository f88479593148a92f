import { posix, resolve } from "node:path";
import type { Check } from "../checks/check.ts";
import { loadConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import { PawlError } from "../system/errors.ts";
import { isWithin, withSlashes } from "../system/files.ts";
import { locateProject, type Project, pathInProject } from "../workspace/project.ts";
import { type LoopOptions, limitsGiven } from "./options.ts";
import { ROLE_NAMES } from "./roles.ts";

interface ConfiguredProject {
  project: Project;
  config: Config;
}

/** The project that a command was typed in, and its config with the flags laid over it. */
export async function openProject(options: LoopOptions, leadRole = "builder"): Promise<ConfiguredProject> {
  const project = await locateProject(options.cwd ?? process.cwd());
  const file = loadConfig(project.home, ROLE_NAMES);
  if (typeof options.agent === "object") file.agents.inline = options.agent;
  const flags = { ...options, agent: typeof options.agent === "object" ? "inline" : options.agent };
  const isOtherAgent = flags.agent !== undefined && flags.agent !== (file.agent ?? flags.agent);
  const roles = { ...file.roles };
  // The flags name who plays the loop's lead. A judge that the config puts on another agent stays there.
  if (flags.agent !== undefined) delete roles[leadRole];
  else if (flags.model !== undefined && roles[leadRole]) roles[leadRole] = { ...roles[leadRole], model: flags.model };
  const config = {
    ...file,
    roles,
    agent: flags.agent ?? file.agent,
    model: flags.model ?? (isOtherAgent ? undefined : file.model),
    limits: { ...file.limits, ...limitsGiven(flags) },
  };
  return { project, config };
}

/** Those typed run where they were typed, and replace those of the config, which run beside it. */
export function checksOf(project: Project, config: Config, typed: string[] | undefined): Check[] {
  const folder = pathInProject(project, typed ? project.cwd : project.home);
  return (typed ?? config.checks).map((command) => ({ command, folder }));
}

/** Globs as given in `folder`, from the project's root. As in `.gitignore`, a wildcard name matches at any depth. */
export function rootedGlobs(project: Project, folder: string, globs: readonly string[] = []): string[] {
  return globs.map((given) => {
    if (given.startsWith("!"))
      throw new PawlError("usage", `A glob cannot be negated: ${given}`, "Use --unprotect for the exceptions.");
    if (given.startsWith("**/")) return given;
    const glob = !withSlashes(given).includes("/") && given.includes("*") ? posix.join("**", given) : given;
    const path = resolve(folder, glob);
    const rooted = pathInProject(project, path);
    if (!isWithin(project.root, path))
      throw new PawlError("usage", `${given} is outside the project, ${project.root}.`);
    return rooted || "**";
  });
}
