import type { AgentKind } from "../profile.ts";

/** Any agent that speaks the Agent Client Protocol. */
export const acp: AgentKind = {
  type: "acp",
  reportsCost: false,
  hasSandbox: false,
  isolationGap: "pawl cannot hide a skill from an ACP agent. If you have this one installed, uninstall it first.",
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadParser: async () => (await import("./stream.ts")).acpParser,
};
