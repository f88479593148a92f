import { homedir } from "node:os";
import { join } from "node:path";

/** Where most programs keep the user's settings, pawl among them. */
export function configHome(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** Each agent's own folder for the user: its settings, instructions and commands, and for most its logs. */
export function agentFolders(): Record<"claude" | "codex" | "gemini" | "opencode" | "pi" | "openclaw", string> {
  const { env } = process;
  return {
    claude: env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    codex: env.CODEX_HOME || join(homedir(), ".codex"),
    gemini: join(env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    opencode: join(configHome(), "opencode"),
    pi: env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"),
    openclaw: env.OPENCLAW_STATE_DIR || join(homedir(), ".openclaw"),
  };
}
