import { homedir } from "node:os";
import { join } from "node:path";
import { configHome } from "../../config/folders.ts";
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
  },
  trustedFiles: ["opencode.{json,jsonc}", ".opencode/{plugin,plugins,tool,tools}"],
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

function opencodeFolder(): string {
  return join(configHome(), "opencode");
}
