import type { Environment } from "../system/process.ts";
import type { AgentSettings } from "./agent.ts";
import { AGENTS } from "./index.ts";

const VARIABLES = AGENTS.flatMap(({ variables }) => variables ?? []);
const SURROUNDING_SESSION = [/^(AI_)?AGENT$/, ...VARIABLES.flatMap(({ session = [] }) => session)];

/** What an agent's process gets: pawl's variables without a surrounding agent's, and then the config's. */
export function agentEnvironment(inherited: Environment, { env }: AgentSettings): Environment {
  const replaced = VARIABLES.flatMap(({ credentials = [] }) =>
    credentials.some((name) => name in env) ? credentials : [],
  );
  const passes = (name: string): boolean =>
    !replaced.includes(name) && !SURROUNDING_SESSION.some((pattern) => pattern.test(name));
  return { ...Object.fromEntries(Object.entries(inherited).filter(([name]) => passes(name))), ...env };
}
