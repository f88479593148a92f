import type { Environment } from "../system/process.ts";
import { type Adapter, flag, type Invocation } from "./adapter.ts";
import type { CallRequest } from "./agent.ts";
import { claudeReader } from "./claude-events.ts";
import { isolate, isSandboxReady } from "./claude-isolation.ts";
import { agentEnvironment } from "./environment.ts";
import type { AgentKind, AgentSettings } from "./kind.ts";
import { schemaText } from "./reply.ts";
import { cliAgent } from "./runner.ts";

export const claude: AgentKind = {
  type: "claude",
  cli: {
    program: "claude",
    title: "Claude Code",
    installCommand: "npm install -g @anthropic-ai/claude-code",
    testedVersion: "2.1.358",
  },
  smallModel: ({ env }) => (knowsHaiku({ ...process.env, ...env }) ? "haiku" : undefined),
  reportsCost: true,
  hasSandbox: true,
  isSandboxReady,
  create: (settings) => cliAgent(adapter, settings),
};

const adapter: Adapter = {
  launch,
  reader: claudeReader,
  loginHint: "Run `claude auth login`, or set ANTHROPIC_API_KEY (ANTHROPIC_AUTH_TOKEN for another endpoint).",
};

/** Without the last two, Claude Code runs unsandboxed when it cannot sandbox or the model asks not to. */
const SANDBOX = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

function launch(request: CallRequest, settings: AgentSettings): Invocation {
  const reads = request.access === "read";
  const web = request.webSearch ? ["WebSearch", "WebFetch"] : [];
  const { isolation } = request;
  const isolated = isolation && isolate(isolation, request.env);
  const overrides = {
    ...isolated?.settings,
    ...(reads && { disableAllHooks: true }),
    ...(settings.sandbox && { sandbox: { ...SANDBOX, filesystem: isolated && { denyRead: isolated.hidden } } }),
  };
  return {
    args: [
      ...["--print", "--output-format", "stream-json", "--verbose"],
      ...(reads ? readOnly(web) : ["--permission-mode", "acceptEdits", "--allowedTools", ["Bash", ...web].join()]),
      ...(isolated?.args ?? []),
      ...["--settings", JSON.stringify(overrides)],
      ...flag("--model", request.model),
      ...flag("--json-schema", request.schema && schemaText(request.schema)),
      // It would count another vendor's tokens at Anthropic's prices, and stop far too early.
      ...flag("--max-budget-usd", isForeignModel(request.env, request.model) ? undefined : request.maxCostUsd),
      ...settings.args,
    ],
    prompt: request.prompt,
    // A builder can write to that memory, and its judge would read it.
    env: {
      ...(isolated && agentEnvironment(isolated.env, settings)),
      ...((reads || isolated) && { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" }),
    },
  };
}

/** A permission can be granted in the user's settings, but a tool that is absent cannot be used. */
function readOnly(web: string[]): string[] {
  const tools = ["Read", "Grep", "Glob", ...web].join();
  return [
    ...["--tools", tools, "--allowedTools", tools, "--permission-mode", "dontAsk"],
    ...["--strict-mcp-config", "--setting-sources", "user"],
  ];
}

/** Another vendor's endpoint has no such model, unless the alias is mapped. One on this machine counts as a proxy. */
function knowsHaiku(env: Environment): boolean {
  if (env.ANTHROPIC_DEFAULT_HAIKU_MODEL || !env.ANTHROPIC_BASE_URL) return true;
  return (
    !isForeignModel(env) &&
    /\/\/(api\.anthropic\.com|localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(env.ANTHROPIC_BASE_URL)
  );
}

function isForeignModel(env: Environment, model: string | undefined = env.ANTHROPIC_MODEL): boolean {
  return Boolean(env.ANTHROPIC_BASE_URL && model && !/claude|fable|opus|sonnet|haiku/.test(model));
}
