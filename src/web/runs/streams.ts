import { z } from "zod";
import { detailOf } from "../../agents/progress.ts";
import type { TranscriptTurn } from "../views.ts";

// The adapters keep only what a run needs: they clip words, and drop what a tool answered unless a command failed.

type TranscriptReader = z.ZodType<TranscriptTurn[]>;

const input = z.looseObject({}).catch({});
const optionalText = z.string().catch("");
const blocks = z.array(z.object({ text: optionalText })).transform((all) => all.map(({ text }) => text).join("\n"));

const claudeBlock: TranscriptReader = z.union([
  on("text", { text: z.string() }).transform(({ text }) => said(`${text}\n\n`)),
  on("tool_use", { name: z.string(), input }).transform(({ name, input }) => used(name, input)),
  on("tool_result", { content: z.string().or(blocks), is_error: z.boolean().optional() }).transform(
    ({ content, is_error }) => got(content, is_error),
  ),
]);

const claude: TranscriptReader = z
  .object({ message: z.object({ content: z.array(claudeBlock.catch([])) }) })
  .transform(({ message }) => message.content.flat());

const codexItem: TranscriptReader = z.union([
  on("agent_message", { text: z.string() }).transform(({ text }) => said(`${text}\n\n`)),
  on("command_execution", { command: z.string(), aggregated_output: optionalText, exit_code: z.unknown() }).transform(
    ({ command, aggregated_output, exit_code }) => [
      ...used("shell", { command }),
      ...got(aggregated_output, Boolean(exit_code)),
    ],
  ),
  on("file_change", { changes: z.array(z.object({ path: z.string() })) }).transform(({ changes }) =>
    changes.flatMap((change) => used("edit", change)),
  ),
  on("web_search", { query: z.string() }).transform(({ query }) => used("web_search", { query })),
  z.object({ tool: z.string(), arguments: input }).transform((call) => used(call.tool, call.arguments)),
]);

const codex: TranscriptReader = z.union([
  on("item.completed", { item: codexItem }).transform(({ item }) => item),
  on("error", { message: z.string() }).transform(({ message }) => got(message, true)),
]);

const gemini: TranscriptReader = z.union([
  on("message", { role: z.literal("assistant"), content: z.string() }).transform(({ content }) => said(content)),
  on("tool_use", { tool_name: z.string(), parameters: input }).transform((use) => used(use.tool_name, use.parameters)),
  on("tool_result", { status: z.string(), output: optionalText }).transform(({ status, output }) =>
    got(output, status !== "success"),
  ),
  on("error", { message: z.string() }).transform(({ message }) => got(message, true)),
]);

const opencodeState = z.object({ input, output: optionalText, error: optionalText, metadata: input });

const opencode: TranscriptReader = z.union([
  on("text", { part: z.object({ text: z.string() }) }).transform(({ part }) => said(`${part.text}\n\n`)),
  on("tool_use", { part: z.object({ tool: z.string(), state: opencodeState }) }).transform(
    ({ part: { tool, state } }) => [
      ...used(tool, state.input),
      ...got(state.error || state.output, Boolean(state.error || state.metadata.exit)),
    ],
  ),
]);

/** A diff or an image has no text. */
const acpText = z
  .object({ text: z.string() })
  .transform(({ text }) => text)
  .catch("");

const acpTool = z.object({
  sessionUpdate: z.literal(["tool_call", "tool_call_update"]),
  kind: z.string().catch("other"),
  title: optionalText,
  status: optionalText,
  content: z.array(z.object({ content: acpText })).catch([]),
});

const acpUpdate: TranscriptReader = z.union([
  z
    .object({ sessionUpdate: z.literal("agent_message_chunk"), content: acpText })
    .transform(({ content }) => said(content)),
  // A call may come with its outcome, or have it follow in an update.
  acpTool.transform(({ sessionUpdate, kind, title, status, content }) => [
    ...(sessionUpdate === "tool_call" ? [{ kind: "tool", tool: kind, text: title } as const] : []),
    ...(status === "completed" || status === "failed" ? content : []).flatMap((part) =>
      got(part.content, status === "failed"),
    ),
  ]),
]);

const acp: TranscriptReader = z
  .object({ params: z.object({ update: acpUpdate }) })
  .transform(({ params }) => params.update);

/** By an agent's type: what one event of its output says. Any other agent prints plain text. */
export const STREAMS: Map<string, TranscriptReader> = new Map(Object.entries({ claude, codex, gemini, opencode, acp }));

function on<Shape extends z.ZodRawShape>(type: string, shape: Shape) {
  return z.object({ type: z.literal(type) }).extend(shape);
}

function said(text: string): TranscriptTurn[] {
  return [{ kind: "text", text }];
}

function used(tool: string, input: Record<string, unknown>): TranscriptTurn[] {
  const text = detailOf(input) || (Object.keys(input).length > 0 ? JSON.stringify(input) : "");
  return [{ kind: "tool", tool, text }];
}

function got(text: string, hasFailed = false): TranscriptTurn[] {
  return [{ kind: hasFailed ? "error" : "output", text }];
}
