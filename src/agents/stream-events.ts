import { clip, oneLine } from "../system/text.ts";
import type { AgentEvent, Usage } from "./agent.ts";

/** What an agent's output says, at full length. A run and a transcript each take from it what they need. */
export type StreamEvent =
  | { type: "text"; text: string; isWhole: boolean }
  | { type: "aside"; text: string }
  | { type: "tool-call"; tool: string; detail: string; input: Record<string, unknown> }
  | ({ type: "tool-result" } & ToolOutcome)
  | { type: "error"; message: string }
  | { type: "usage"; usage: Usage };

export interface ToolOutcome {
  output: string;
  hasFailed: boolean;
  /** For a shell tool. */
  command?: string | undefined;
}

const MAX_EVENT_LENGTH = 2000;

/** What a run hears of an event: words are clipped, and a tool's output is dropped unless a command failed. */
export function agentEventOf(event: StreamEvent): AgentEvent | undefined {
  switch (event.type) {
    case "text":
      return event.text.trim() ? { type: "text", text: clip(event.text, MAX_EVENT_LENGTH) } : undefined;
    case "tool-call":
      return { type: "tool-call", tool: oneLine(event.tool), detail: oneLine(event.detail) };
    case "tool-result":
      if (!event.hasFailed || event.command === undefined) return undefined;
      return { type: "command-failed", command: oneLine(event.command), output: clip(event.output, MAX_EVENT_LENGTH) };
    case "usage":
      return event;
    case "aside":
    case "error":
      return undefined;
  }
}
