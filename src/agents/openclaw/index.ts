import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentProfile } from "../profile.ts";

export const openclaw: AgentProfile = {
  type: "openclaw",
  logs: { load: async () => (await import("./logs.ts")).logs },
  variables: { places: ["OPENCLAW_STATE_DIR"] },
  instructions: {
    order: 0,
    inProject: () => ({ read: [], usual: "AGENTS.md" }),
    forUser: () => ({ read: [], usual: join(openclawFolder(), "workspace", "AGENTS.md") }),
  },
};

export function openclawFolder(): string {
  return process.env.OPENCLAW_STATE_DIR || join(homedir(), ".openclaw");
}
