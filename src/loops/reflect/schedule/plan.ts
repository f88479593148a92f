import { PawlError } from "../../../system/errors.ts";
import type { ScheduledNight } from "./night.ts";
import { lastingNode, lastingPawl, nightPath, warnOfTemporaryPawl } from "./programs.ts";
import { type AgentNeeds, carriedVariables, secretsFile, warnOfSecrets } from "./variables.ts";

export interface NightRequest extends Pick<ScheduledNight, "name" | "at" | "folder"> {
  /** For pawl: `reflect` and its flags. */
  args: string[];
  agents: AgentNeeds[];
  /** The names of the variables in the secrets file. */
  secrets: string[];
}

/** Spells out what the person's shell provides and a scheduler will not. The warnings tell what cannot be. */
export function planNight({ name, at, folder, args, agents, secrets }: NightRequest): {
  night: ScheduledNight;
  warnings: string[];
} {
  const nodeFlags = secrets.length > 0 ? [`--env-file=${secretsFile()}`] : [];
  const command = [lastingNode(), ...nodeFlags, lastingPawl(), ...args];
  const env = { PATH: nightPath(agents.map(({ program }) => program)), ...carriedVariables(secrets) };

  // A line break would start an entry of its own.
  const broken = [folder, ...command, ...Object.values(env)].find((text) => /\p{Cc}/u.test(text));
  if (broken !== undefined) {
    const message = `A schedule cannot hold the control character in ${JSON.stringify(broken)}.`;
    throw new PawlError("usage", message, "Rename it, or use `pawl schedule --foreground`.");
  }
  return {
    night: { name, at, folder, command, env },
    warnings: [...warnOfTemporaryPawl(), ...warnOfSecrets(agents, [...secrets, ...Object.keys(env)])],
  };
}
