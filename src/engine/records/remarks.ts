import type { Entry } from "../events.ts";

type CallFinished = Extract<Entry, { type: "call-finished" }>;

/** What is news about a call only the first time, or when it changes. A fan-out would say it dozens of times. */
export class Remarks {
  private readonly agentByRole = new Map<string, string>();
  private readonly shortcomings = new Set<string>();
  private readonly failuresOfRound = new Set<string>();

  on(entry: Entry): string | undefined {
    if (entry.type === "round-started") this.failuresOfRound.clear();
    if (entry.type === "call-started") {
      const { role, agent, label = "" } = entry;
      const before = this.agentByRole.get(`${role} ${label}`) ?? agent;
      this.agentByRole.set(`${role} ${label}`, agent);
      return before === agent ? undefined : `The ${role} moves from ${before} to ${agent}.`;
    }
    return entry.type === "call-finished" ? this.onFinished(entry) : undefined;
  }

  private onFinished({ role, agent, failure, withoutWebSearch, withoutSmallModel }: CallFinished): string | undefined {
    if (failure?.kind === "interrupted") return undefined;
    if (failure) {
      const remark = `The ${role} (${agent}) failed, ${failure.kind}: ${failure.message}`;
      // Request ids and times differ from one call of an outage to the next.
      const gist = `${role} ${agent} ${failure.kind} ${failure.message.replace(/\S*\d\S*/g, "")}`;
      return isNew(gist, this.failuresOfRound) ? remark : undefined;
    }
    if (withoutSmallModel && isNew(`${agent}'s model`, this.shortcomings))
      return `Agent ${agent} has no small model here, so the ${role} uses the builder's.`;
    const remark = `The ${role} ran without web search, which ${agent} lacks.`;
    return withoutWebSearch && isNew(remark, this.shortcomings) ? remark : undefined;
  }
}

function isNew(text: string, said: Set<string>): boolean {
  if (said.has(text)) return false;
  said.add(text);
  return true;
}
