import type { Entry } from "./events.ts";

/** What is news about a call only the first time, or when it changes. A fan-out would say it dozens of times. */
export class Remarks {
  private readonly agentByRole = new Map<string, string>();
  private readonly withoutWebSearch = new Set<string>();

  on(entry: Entry): string | undefined {
    if (entry.type === "call-started") {
      const { role, agent } = entry;
      const before = this.agentByRole.get(role) ?? agent;
      this.agentByRole.set(role, agent);
      return before === agent ? undefined : `The ${role} moves from ${before} to ${agent}.`;
    }
    if (entry.type !== "call-finished" || !entry.withoutWebSearch || entry.failure) return undefined;
    const remark = `The ${entry.role} ran without web search, which ${entry.agent} lacks.`;
    if (this.withoutWebSearch.has(remark)) return undefined;
    this.withoutWebSearch.add(remark);
    return remark;
  }
}
