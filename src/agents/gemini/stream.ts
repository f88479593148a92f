import { z } from "zod";
import type { Failure } from "../agent.ts";
import { classify } from "../failures.ts";
import { detailOf, type StreamReader, type StreamState } from "../progress.ts";
import { appendToReply } from "../reply.ts";
import { tokens } from "../usage.ts";

const geminiEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("init"), session_id: z.string() }),
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_use"), tool_name: z.string(), parameters: z.looseObject({}).catch({}) }),
  z.object({ type: z.literal("tool_result"), status: z.string(), output: z.string().catch("") }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({
    type: z.literal("result"),
    status: z.string(),
    error: z.object({ message: z.string() }).optional(),
    stats: z.object({ total_tokens: tokens, input_tokens: tokens, cached: tokens, output_tokens: tokens }).optional(),
  }),
]);

/** Gemini CLI calls it a success when it does not send a prompt for being too large. */
const NEVER_SENT: Failure = { kind: "context-too-long", message: "the prompt does not fit the model's context window" };

/** Reads Gemini CLI's `stream-json`. */
export function geminiParser(progress: StreamState): StreamReader {
  let reply = "";
  let lastError = "it ended with no answer";

  function onResult({ status, error, stats }: Extract<z.output<typeof geminiEvent>, { type: "result" }>): void {
    if (stats) {
      // Only the total counts the model's thoughts.
      const outputTokens = Math.max(stats.output_tokens, stats.total_tokens - stats.input_tokens);
      progress.spent({ inputTokens: stats.input_tokens, cachedTokens: stats.cached, outputTokens, costUsd: null });
    }
    if (status === "success" && reply.trim()) progress.answered(reply);
    else if (status === "success" && stats?.total_tokens === 0 && !progress.hasWorked) progress.failed(NEVER_SENT);
    else progress.failed(classify(error?.message ?? lastError));
  }

  return {
    onEvent(value) {
      const event = geminiEvent.safeParse(value).data;
      if (event?.type === "init") progress.session = event.session_id;
      else if (event?.type === "message") {
        reply = appendToReply(reply, event.content);
        progress.text(event.content);
      } else if (event?.type === "tool_use") {
        reply = "";
        progress.toolCall(event.tool_name, detailOf(event.parameters), event.parameters);
      } else if (event?.type === "tool_result") {
        progress.toolResult({ output: event.output, hasFailed: event.status !== "success" });
      } else if (event?.type === "error") {
        lastError = event.message;
        progress.error(lastError);
      } else if (event) onResult(event);
    },
    onStderr(line) {
      const [text, attempt] = /^Attempt (\d+) failed.*Retrying \w+ \w+/.exec(line) ?? [];
      if (text) progress.retrying(classify(text, { kind: "overload" }), Number(attempt));
    },
  };
}
