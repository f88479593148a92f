import { z } from "zod";
import { oneLine } from "../system/text.ts";
import type { StreamReader } from "./adapter.ts";
import type { Usage } from "./agent.ts";
import { classify } from "./failures.ts";
import type { StreamState } from "./progress.ts";
import { tokens } from "./usage.ts";

const item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_message"), text: z.string() }),
  z.object({
    type: z.literal("command_execution"),
    command: z.string(),
    aggregated_output: z.string().catch(""),
    exit_code: z.number().nullish(),
  }),
  z.object({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal("web_search"), query: z.string() }),
  z.object({ type: z.literal(["mcp_tool_call", "collab_tool_call"]), tool: z.string() }),
]);

const turnUsage = z.object({ input_tokens: tokens, cached_input_tokens: tokens, output_tokens: tokens }).transform(
  (usage): Usage => ({
    inputTokens: usage.input_tokens,
    cachedTokens: usage.cached_input_tokens,
    outputTokens: usage.output_tokens,
    costUsd: null,
  }),
);

const codexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["item.started", "item.completed"]), item }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal("turn.completed"),
    usage: turnUsage.optional(),
  }),
]);

/** Where its sandbox cannot start, Codex carries on while every command fails. */
const NO_SANDBOX = /^bwrap: .*(namespace|not permitted|Permission denied)/;
const SANDBOX_HINT = "Codex's sandbox needs user namespaces. Allow them here, or choose another agent with --agent.";

/** Reads `codex exec --json`. */
export function codexReader(progress: StreamState): StreamReader {
  let lastMessage = "";
  let retries = 0;

  function onStarted(started: z.output<typeof item>): void {
    if (started.type === "command_execution") progress.toolCall("shell", started.command);
    else if (started.type === "file_change")
      progress.toolCall("edit", started.changes.map(({ path }) => path).join(" "));
    else if (started.type === "web_search") progress.toolCall("web_search", started.query);
    else if ("tool" in started) progress.toolCall(started.tool, "");
  }

  function onCompleted(completed: z.output<typeof item>): void {
    retries = 0;
    if (completed.type === "agent_message") {
      lastMessage = completed.text;
      progress.text(lastMessage);
    } else if (completed.type === "command_execution" && completed.exit_code) {
      const { command, aggregated_output: output } = completed;
      progress.commandFailed(command, output);
      if (NO_SANDBOX.test(output)) progress.stop({ kind: "setup", message: oneLine(output), hint: SANDBOX_HINT });
    }
  }

  return {
    onEvent(value) {
      const event = codexEvent.safeParse(value).data;
      switch (event?.type) {
        case "item.started":
          return onStarted(event.item);
        case "item.completed":
          return onCompleted(event.item);
        case "error":
          if (event.message.startsWith("Reconnecting")) progress.retrying(classify(event.message), ++retries);
          return;
        case "turn.failed":
          return progress.failed(classify(event.error.message));
        case "turn.completed":
          if (event.usage) progress.spent(event.usage);
          return progress.answered(lastMessage);
      }
    },
  };
}
