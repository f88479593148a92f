import { homedir } from "node:os";
import { join } from "node:path";
import { configHome } from "../../config/folders.ts";
import { homeOf } from "../home.ts";
import type { AgentKind } from "../profile.ts";

export const opencode: AgentKind = {
  type: "opencode",
  cli: {
    program: "opencode",
    title: "OpenCode",
    installCommand: "npm install -g opencode-ai",
    testedVersion: "1.19.5",
  },
  reportsCost: true,
  hasSandbox: false,
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadParser: async () => (await import("./stream.ts")).opencodeParser,
  logs: { load: async () => (await import("./logs.ts")).logs, program: "opencode" },
  variables: {
    places: ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"],
    session: [/^OPENCODE(_PID|_CLIENT|_PRINT_LOGS|_LOG_LEVEL|_PURE)?$/],
    keys: /^OPENCODE_API_KEY$/,
  },
  storage(env) {
    const folderOf = (variable: string, usual: string): string =>
      join(env[variable] || join(homeOf(env), usual), "opencode");
    const data = folderOf("XDG_DATA_HOME", ".local/share");
    return {
      state: [data, folderOf("XDG_STATE_HOME", ".local/state"), folderOf("XDG_CACHE_HOME", ".cache")],
      required: [opencodeFolder()],
      settings: [],
      logins: [join(data, "auth.json")],
    };
  },
  trustedFiles: ["opencode.{json,jsonc}", ".opencode/opencode.{json,jsonc}", ".opencode/{plugin,plugins,tool,tools}"],
  instructions: {
    order: 1,
    inProject: () => ({ read: ["AGENTS.md", "CLAUDE.md"], usual: "AGENTS.md" }),
    forUser() {
      const usual = join(opencodeFolder(), "AGENTS.md");
      return { read: [usual, join(homedir(), ".claude", "CLAUDE.md")], usual };
    },
  },
  commands: {
    sigil: "/",
    projectFolder: ".opencode/commands",
    userFolder: () => join(opencodeFolder(), "commands"),
    files: ({ name, description, prompt }) => ({
      [`${name}.md`]: { frontMatter: { description }, body: prompt("$ARGUMENTS") },
    }),
  },
};

export function opencodeFolder(): string {
  return join(configHome(), "opencode");
}
