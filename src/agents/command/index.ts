import type { AgentKind } from "../profile.ts";

/** Any program that reads a prompt and prints a reply. */
export const command: AgentKind = {
  type: "command",
  reportsCost: false,
  hasSandbox: false,
  loadDriver: async () => (await import("./driver.ts")).driver,
};
