import { z } from "zod";
import { oneLine } from "../system/text.ts";
import { type Adapter, flag, type Launch, type Reader } from "./adapter.ts";
import type { CallRequest } from "./agent.ts";
import { saveFile } from "./agent-process.ts";
import { isolate, placeholderSweep, withoutProject } from "./codex-isolation.ts";
import { classify } from "./failures.ts";
import { offerSkill } from "./isolation.ts";
import type { AgentKind, AgentSettings } from "./kind.ts";
import type { Progress } from "./progress.ts";
import { cliAgent } from "./runner.ts";
import { schemaText } from "./schema.ts";
import { tokens } from "./usage.ts";

export const codex: AgentKind = {
  type: "codex",
  cli: { program: "codex", title: "Codex", installCommand: "npm install -g @openai/codex", testedVersion: "0.177.3" },
  reportsCost: false,
  hasSandbox: true,
  isSandboxReady: ({ args }) => !args.some((arg) => /^(--yolo|--dangerously-)|danger-full-access/.test(arg)),
  create: (settings) => cliAgent(adapter, settings),
};

const adapter: Adapter = {
  launch,
  reader,
  loginHint: "Run `codex login`, or set CODEX_API_KEY.",
  furnish: (request) => [placeholderSweep(request.cwd), ...offerSkill(request, ".agents/skills")],
};

/** The arguments that lift Codex's sandbox. A user may give them to the builder; a read role never gets them. */
const UNSANDBOXING =
  /^(--yolo|--dangerously-|--approve-for-me|--trust|--sandbox|-s|workspace-write$|danger-full-access$)/;

const WORKSPACE_WRITE = 'sandbox_mode="workspace-write"';

function launch(request: CallRequest, settings: AgentSettings): Launch {
  const reads = request.access === "read";
  const { isolation } = request;
  const config = [
    'approval_policy="never"',
    ...(request.webSearch ? ['web_search="live"'] : []),
    ...(reads ? withoutProject(request) : isolation ? isolate(isolation, request.env) : [WORKSPACE_WRITE]),
  ];
  return {
    args: [
      ...["exec", "--json", "--skip-git-repo-check"],
      // A rule that allows a command runs it outside the sandbox.
      ...(reads ? ["--sandbox", "read-only", "--ignore-rules"] : []),
      ...config.flatMap((setting) => ["--config", setting]),
      ...flag("--model", request.model),
      ...flag("--output-schema", request.schema && saveFile(request, "schema.json", schemaText(request.schema))),
      ...settings.args.filter((arg) => !(reads && UNSANDBOXING.test(arg))),
    ],
    prompt: request.prompt,
  };
}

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

const codexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal(["item.started", "item.completed"]), item }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: tokens, cached_input_tokens: tokens, output_tokens: tokens }).optional(),
  }),
]);

/** Where its sandbox cannot start, Codex carries on while every command fails. */
const NO_SANDBOX = /^bwrap: .*(namespace|not permitted|Permission denied)/;
const SANDBOX_HINT = "Codex's sandbox needs user namespaces. Allow them here, or choose another agent with --agent.";

function reader(progress: Progress): Reader {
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
          if (event.usage) {
            const {
              input_tokens: inputTokens,
              cached_input_tokens: cachedTokens,
              output_tokens: outputTokens,
            } = event.usage;
            progress.spent({ inputTokens, cachedTokens, outputTokens, costUsd: null });
          }
          return progress.answered(lastMessage);
      }
    },
  };
}
