import type { AgentEvent } from "../../agents/agent.ts";
import { clip, oneLine } from "../../system/text.ts";

/** What a write role did on its way, cut to a fixed size. Empty for an agent that does not tell. */
export interface Trail {
  toolCalls: number;
  /** The first and the last of them. */
  actions: string[];
  failedCommands: number;
  /** The latest different ones. */
  failures: { command: string; output: string; times: number }[];
}

const ACTIONS_AT_EACH_END = 10;
const MAX_FAILURES = 5;

export function emptyTrail(): Trail {
  return { toolCalls: 0, actions: [], failedCommands: 0, failures: [] };
}

/** Takes one more event into the trail, in place. */
export function follow(trail: Trail, event: AgentEvent): void {
  if (event.type === "tool-call") {
    trail.toolCalls++;
    trail.actions.push(oneLine(`${event.tool} ${event.detail}`, 120));
    if (trail.actions.length > 2 * ACTIONS_AT_EACH_END) trail.actions.splice(ACTIONS_AT_EACH_END, 1);
  } else if (event.type === "command-failed") {
    const { command, output } = event;
    const times = (trail.failures.find((earlier) => earlier.command === command)?.times ?? 0) + 1;
    const others = trail.failures.filter((earlier) => earlier.command !== command);
    trail.failedCommands++;
    trail.failures = [...others, { command, output: oneLine(clip(output, 300), 350), times }].slice(-MAX_FAILURES);
  }
}
