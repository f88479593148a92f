import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentProfile } from "../profile.ts";

export const pi: AgentProfile = {
  type: "pi",
  logs: { load: async () => (await import("./logs.ts")).logs },
  variables: { places: ["PI_CODING_AGENT_DIR"] },
  instructions: {
    order: 1,
    inProject: () => ({ read: ["AGENTS.md", "CLAUDE.md"], usual: "AGENTS.md" }),
    forUser: () => ({ read: [], usual: join(piFolder(), "AGENTS.md") }),
  },
};

export function piFolder(): string {
  return process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent");
}
