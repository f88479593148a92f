import { z } from "zod";
import { oneLine } from "../../system/text.ts";
import type { Usage } from "../agent.ts";
import { classify } from "../failures.ts";
import type { StreamReader, StreamState } from "../progress.ts";
import { RecentMap } from "../recent-map.ts";
import { tokens } from "../usage.ts";

const anyItem = z.object({ id: z.string().catch("") });

const item = z.discriminatedUnion("type", [
  anyItem.extend({ type: z.literal("agent_message"), text: z.string() }),
  anyItem.extend({
    type: z.literal("command_execution"),
    command: z.string(),
    aggregated_output: z.string().catch(""),
    exit_code: z.number().nullish(),
  }),
  anyItem.extend({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })) }),
  anyItem.extend({ type: z.literal("web_search"), query: z.string() }),
  anyItem.extend({
    type: z.literal(["mcp_tool_call", "collab_tool_call"]),
    tool: z.string(),
    arguments: z.looseObject({}).catch({}),
  }),
]);

type Item = z.output<typeof item>;

export const turnUsage = z
  .object({ input_tokens: tokens, cached_input_tokens: tokens, output_tokens: tokens })
  .transform(
    (usage): Usage => ({
      inputTokens: usage.input_tokens,
      cachedTokens: usage.cached_input_tokens,
      outputTokens: usage.output_tokens,
      costUsd: null,
    }),
  );

const codexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["item.started", "item.completed"]), item }),
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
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
export function codexParser(progress: StreamState): StreamReader {
  const announced = new RecentMap<true>();
  let lastMessage = "";
  let retries = 0;

  function onToolCall(call: Item): void {
    if (call.type === "command_execution") progress.toolCall("shell", call.command);
    else if (call.type === "file_change") progress.toolCall("edit", call.changes.map(({ path }) => path).join(" "));
    else if (call.type === "web_search") progress.toolCall("web_search", call.query);
    else if ("tool" in call) progress.toolCall(call.tool, "", call.arguments);
  }

  function onStarted(started: Item): void {
    // A search may have its query only when it ends.
    if (started.type === "web_search" && !started.query) return;
    announced.set(started.id, true);
    onToolCall(started);
  }

  function onCompleted(completed: Item): void {
    retries = 0;
    if (!announced.delete(completed.id)) onToolCall(completed);
    if (completed.type === "agent_message") {
      lastMessage = completed.text;
      progress.message(lastMessage);
    } else if (completed.type === "command_execution") {
      const { command, aggregated_output: output } = completed;
      const hasFailed = Boolean(completed.exit_code);
      progress.toolResult({ output, hasFailed, command });
      if (hasFailed && NO_SANDBOX.test(output)) {
        progress.stop({ kind: "setup", message: oneLine(output), hint: SANDBOX_HINT });
      }
    }
  }

  return {
    onEvent(value) {
      const event = codexEvent.safeParse(value).data;
      switch (event?.type) {
        case "thread.started":
          progress.session = event.thread_id;
          return;
        case "item.started":
          return onStarted(event.item);
        case "item.completed":
          return onCompleted(event.item);
        case "error":
          progress.error(event.message);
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
