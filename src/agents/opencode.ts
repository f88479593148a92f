import { z } from "zod";
import { SECOND } from "../system/duration.ts";
import { parseJson } from "../system/text.ts";
import { type Adapter, flag, type Launch, type Reader } from "./adapter.ts";
import type { CallRequest, Failure } from "./agent.ts";
import { classify } from "./failures.ts";
import type { AgentKind, AgentSettings } from "./kind.ts";
import { detailOf, type Progress } from "./progress.ts";
import { appendToReply } from "./reply.ts";
import { cliAgent } from "./runner.ts";
import { promptWithSchema } from "./schema.ts";
import { dollars, NO_USAGE, sumUsage, tokens } from "./usage.ts";

export const opencode: AgentKind = {
  type: "opencode",
  cli: {
    program: "opencode",
    title: "OpenCode",
    installCommand: "npm install -g opencode-ai",
    testedVersion: "1.19.5",
  },
  reportsCost: true,
  hasSandbox: false,
  create: (settings) => cliAgent(adapter, settings),
};

const adapter: Adapter = { launch, reader, loginHint: "Run `opencode auth login`, or set the provider's API key." };

const READER = "pawl-reader";
const usersConfig = z.looseObject({ agent: z.looseObject({}).optional(), experimental: z.looseObject({}).optional() });

function launch(request: CallRequest, settings: AgentSettings): Launch | Failure {
  const own = usersConfig.safeParse(parseJson(request.env.OPENCODE_CONFIG_CONTENT || "{}")).data;
  if (!own) {
    const hint = "Write it as plain JSON, with no comments, so that pawl can add to it.";
    return { kind: "setup", message: "OPENCODE_CONFIG_CONTENT is not a JSON object", hint };
  }
  const reads = request.access === "read";
  const config = {
    ...own,
    // Otherwise one step outside the project ends the run with no answer.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
    ...(reads && { agent: { ...own.agent, [READER]: readOnlyAgent(request.webSearch) } }),
  };
  return {
    args: [
      ...["run", "--format", "json", "--title", `pawl ${request.role}`],
      // Only the log tells of retries.
      ...["--print-logs", "--log-level", "ERROR"],
      ...(reads ? ["--agent", READER] : []),
      ...flag("--model", request.model),
      ...settings.args,
    ],
    prompt: promptWithSchema(request),
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      ...(request.webSearch && { OPENCODE_ENABLE_EXA: "1" }),
      ...(reads && { OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
    },
  };
}

/** An agent's own permissions outrank the user's general ones, and this one can start no subagent. */
function readOnlyAgent(webSearch: boolean): object {
  const tools = ["read", "grep", "glob", "list", ...(webSearch ? ["websearch", "webfetch"] : [])];
  return { mode: "primary", permission: { "*": "deny", ...Object.fromEntries(tools.map((tool) => [tool, "allow"])) } };
}

const toolUse = z.object({
  tool: z.string(),
  state: z.object({
    input: z.looseObject({}).catch({}),
    output: z.string().catch(""),
    metadata: z.object({ exit: z.number().nullish() }).optional(),
  }),
});

const stepFinish = z.object({
  reason: z.string(),
  cost: dollars,
  tokens: z.object({
    input: tokens,
    output: tokens,
    reasoning: tokens,
    cache: z.object({ read: tokens, write: tokens }).catch({ read: 0, write: 0 }),
  }),
});

const reportedError = z.object({
  name: z.string(),
  data: z
    .object({
      message: z.string().optional(),
      statusCode: z.number().optional(),
      responseHeaders: z.object({ "retry-after": z.coerce.number().catch(0) }).optional(),
    })
    .catch({}),
});

const opencodeEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("step_start") }),
  z.object({ type: z.literal("text"), part: z.object({ text: z.string(), synthetic: z.boolean().optional() }) }),
  z.object({ type: z.literal("tool_use"), part: toolUse }),
  z.object({ type: z.literal("step_finish"), part: stepFinish }),
  z.object({ type: z.literal("error"), error: reportedError }),
]);

function reader(progress: Progress): Reader {
  let usage = NO_USAGE;
  let step = { text: "", usedTool: false };
  let retries = 0;
  let overflows = 0;

  function onToolUse({ tool, state }: z.output<typeof toolUse>): void {
    step.usedTool = true;
    overflows = 0;
    progress.toolCall(tool, detailOf(state.input));
    if (state.metadata?.exit) progress.commandFailed(detailOf(state.input), state.output);
  }

  function onStepFinish({
    reason,
    cost,
    tokens: { input, output, reasoning, cache },
  }: z.output<typeof stepFinish>): void {
    const inputTokens = input + cache.read + cache.write;
    // OpenCode counts a model that it has no price for as free.
    const spent = { inputTokens, cachedTokens: cache.read, outputTokens: output + reasoning, costUsd: cost || null };
    usage = sumUsage([usage, spent]);
    progress.spent(usage);
    retries = 0;
    if (reason === "stop" && !step.usedTool) progress.answered(step.text);
  }

  function onError({
    name,
    data: { message = name, statusCode, responseHeaders },
  }: z.output<typeof reportedError>): void {
    if (name === "ContextOverflowError") {
      // OpenCode compacts the conversation and tries again, without end.
      const failure = classify(message, { kind: "context-too-long" });
      progress.stumbled(failure);
      if (++overflows > 1) progress.stop(failure);
      return;
    }
    const pause = responseHeaders?.["retry-after"];
    const kind = name === "ProviderAuthError" ? "login" : undefined;
    const resetsAt = pause ? Date.now() + pause * SECOND : undefined;
    progress.failed(classify(message, { kind, status: statusCode, resetsAt }));
  }

  return {
    onEvent(value) {
      const event = opencodeEvent.safeParse(value).data;
      // After a compaction, OpenCode tells itself to go on: what came before was a summary.
      if (event?.type === "step_start" || (event?.type === "text" && event.part.synthetic)) {
        step = { text: "", usedTool: false };
        progress.backAtWork();
      } else if (event?.type === "text") {
        step.text = appendToReply(step.text, event.part.text);
        progress.text(event.part.text);
      } else if (event?.type === "tool_use") onToolUse(event.part);
      else if (event?.type === "step_finish") onStepFinish(event.part);
      else if (event) onError(event.error);
    },
    onStderr(line) {
      const error = /message="stream error".* small=false .*mode=primary error\.error="?(.*?)"?$/.exec(line)?.[1];
      if (!error) return;
      const failure = classify(error);
      progress.retrying(failure, ++retries);
      if (!progress.outcome) progress.stumbled(failure);
    },
  };
}
