import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { AgentSettings, CallRequest } from "../../agents/agent.ts";
import { agentRules } from "../../agents/sandbox-rules.ts";
import type { Config } from "../../config/schema.ts";
import type { Environment } from "../../system/process.ts";
import { makeFolder } from "../../system/sandbox/caches.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import type { Project } from "../../workspace/project.ts";
import { pathsFrom } from "../sandbox.ts";
import type { ConfiguredAgent } from "./casting.ts";

/** The sandbox with what this agent needs for its state and its login. */
export async function agentSandbox(
  sandbox: Sandbox,
  { name, kind, settings }: ConfiguredAgent,
  config: Config,
  project: Project,
  ownFolders: readonly string[],
): Promise<Sandbox> {
  const writable = pathsFrom(project.home, config.agents[name]?.writable ?? []).filter(makeFolder);
  // Its own script may lie beside a skill that is hidden.
  const readable = settings.command.filter(
    (word) => isAbsolute(word) && statSync(word, { throwIfNoEntry: false })?.isFile(),
  );
  return (await agentRules(kind, settings, ownFolders)).reduce(
    (wider, rules) => wider.with(rules),
    sandbox.with({ writable, readable }),
  );
}

/** A CLI's own sandbox cannot start inside pawl's. Where the person has asked for it, it is told what to hide instead. */
export function confinementOf(
  sandbox: Sandbox | null,
  settings: AgentSettings,
  env: Environment,
): Pick<CallRequest, "sandbox" | "hidden" | "env"> {
  if (!sandbox || !settings.sandbox) return { sandbox, hidden: [], env };
  return { sandbox: null, hidden: sandbox.hidden, env: sandbox.environment(env) };
}
