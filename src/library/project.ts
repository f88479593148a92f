import type { ConfiguredProject, ProjectOptions } from "../command/request.ts";
import { loadConfig } from "../config/load.ts";
import { ROLE_NAMES } from "../loops/catalog.ts";
import { locateProject } from "../workspace/project.ts";
import { limitsGiven } from "./options.ts";

/** The project that a command was typed in, and its config with the flags laid over it. */
export async function openProject(options: ProjectOptions, leadRole = "builder"): Promise<ConfiguredProject> {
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
    sandbox: flags.sandbox === false ? false : file.sandbox,
    limits: { ...file.limits, ...limitsGiven(flags) },
  };
  return { project, config };
}
