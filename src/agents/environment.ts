import { homedir } from "node:os";
import type { Environment } from "../system/process.ts";
import type { AgentSettings } from "./kind.ts";

/** What an agent tells the commands that it runs about its own session. A nested agent would take it for its own. */
const SURROUNDING_SESSION = [
  /^(AI_)?AGENT$/,
  /^CLAUDE(CODE|_PID|_EFFORT|_PROJECT_DIR|_ENV_FILE|_AGENT_SDK_VERSION)$/,
  /^CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|SIMPLE|SAFE_MODE|SESSION_(ID|ATTENDED))$/,
  /^CLAUDE_CODE_(CHILD|MESSAGING|STARTER|PERSONS)_/,
  /^CODEX_(CI|VERSION|(THREAD|SESSION|TOOL_CALL)_ID|APPLY_PATCH_\w+|SANDBOX\w*|MANAGED_\w+|INTERNAL_\w+)$/,
  /^GEMINI_CLI(_NO_RELAUNCH|_IN_SHELL|_NESTED_SESSION|_TRUST_WORKSPACE|_IDE_\w+)?$/,
  /^OPENCODE(_PID|_CLIENT|_PRINT_LOGS|_LOG_LEVEL|_PURE)?$/,
];

/** Each is sent to whichever endpoint is set, so an agent that brings its own must not inherit another. */
const ANTHROPIC_CREDENTIALS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];

/** What an agent's process gets: pawl's variables without a surrounding agent's, and then the config's. */
export function agentEnvironment(inherited: Environment, { env }: AgentSettings): Environment {
  const replaced = ANTHROPIC_CREDENTIALS.some((name) => name in env) ? ANTHROPIC_CREDENTIALS : [];
  const passes = (name: string): boolean =>
    !replaced.includes(name) && !SURROUNDING_SESSION.some((pattern) => pattern.test(name));
  return { ...Object.fromEntries(Object.entries(inherited).filter(([name]) => passes(name))), ...env };
}

export function homeOf(env: Environment): string {
  return env[process.platform === "win32" ? "USERPROFILE" : "HOME"] ?? homedir();
}
