import type { AgentKind } from "./kind.ts";
import { cliAgent } from "./runner.ts";

/** Any agent that speaks the Agent Client Protocol. */
export const acp: AgentKind = {
  type: "acp",
  reportsCost: false,
  hasSandbox: false,
  create: (settings) => ({
    async call(request) {
      // Only those who use the SDK pay for loading it.
      const { acpAdapter } = await import("./acp-client.ts");
      return cliAgent(acpAdapter, settings).call(request);
    },
  }),
};
