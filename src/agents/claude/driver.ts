import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../system/process.ts";
import { flag, type Invocation } from "../adapter.ts";
import type { AgentSettings, CallRequest, Driver } from "../agent.ts";
import { agentEnvironment } from "../environment.ts";
import { judgingPrompt } from "../judging-prompt.ts";
import { readSettings } from "../project-settings.ts";
import { schemaText } from "../reply.ts";
import { cliDriver } from "../runner.ts";
import { claudeFolder } from "./account.ts";
import { approvalHook } from "./approval.ts";
import { isolate, readRules } from "./isolation.ts";
import { pinnedLogin, projectsLogin, usersLogin } from "./login.ts";
import { isForeignModel } from "./models.ts";
import { claudeParser } from "./stream.ts";

export const driver: Driver = cliDriver({
  launch,
  parser: claudeParser,
  replyTool: "StructuredOutput",
  endpoint(given, ownFolders) {
    const env = { ...given, ...usersLogin(given).env, ...projectsLogin(ownFolders).env };
    return { clouds: { aws: Boolean(env.CLAUDE_CODE_USE_BEDROCK), google: Boolean(env.CLAUDE_CODE_USE_VERTEX) } };
  },
  loginHint: "Run `claude auth login`, or set ANTHROPIC_API_KEY (ANTHROPIC_AUTH_TOKEN for another endpoint).",
});

/** Without the last two, Claude Code runs unsandboxed when it cannot sandbox or the model asks not to. */
const SANDBOX = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

/** For a session that goes on, or that a person watches. A builder that changed its worktree would leave no work. */
const OF_NO_USE = "ScheduleWakeup,CronCreate,CronDelete,CronList,EnterWorktree,ExitWorktree,ReportFindings";

function launch(request: CallRequest, settings: AgentSettings): Invocation {
  const judges = request.access !== "write";
  // Outside Claude Code's own sandbox, a builder's shell has the network anyway.
  const web = request.webSearch || (!judges && !settings.sandbox) ? ["WebSearch", "WebFetch"] : [];
  const { isolation, prompt } = request;
  const isolated = isolation && isolate(isolation, request.env);
  const hidden = [...request.hidden, ...(isolated?.hidden ?? [])];
  const login = pinnedLogin(request, settings);
  const env = { ...request.env, ...login?.env };
  const { model } = request;
  const overrides = {
    ...isolated?.settings,
    ...login,
    ...(judges && { disableAllHooks: true }),
    // pawl makes the commits, and the git status would come before the prompt.
    ...(!isolated && { includeGitInstructions: false }),
    // That memory would be one worktree's, with its path in the system prompt.
    ...(!hasSharedMemory(request.env) && { autoMemoryEnabled: false }),
    ...(hidden.length > 0 && { permissions: { deny: hidden.flatMap(readRules) } }),
    ...(settings.sandbox && { sandbox: { ...SANDBOX, filesystem: { denyRead: hidden } } }),
    ...(request.sandbox && { sandbox: { enabled: false } }),
    ...(request.sandbox && !judges && { hooks: { PermissionRequest: [approvalHook(request)] } }),
  };
  // As plain text, `@path` would attach that file.
  const message = prompt.includes("@") && {
    type: "user",
    client_composed: true,
    message: { role: "user", content: prompt },
  };
  const mayHoldKey = login !== undefined || isolated !== undefined;
  return {
    args: [
      ...["--print", "--output-format", "stream-json", "--verbose"],
      ...(judges
        ? only([...(request.access === "scratch" ? ["Bash"] : []), ...web])
        : ["--permission-mode", "acceptEdits", "--allowedTools", ["Bash", ...web].join()]),
      ...(judges ? ["--system-prompt", judgingPrompt(request).replaceAll("\n", " ")] : []),
      // A trial stands for the person's own session.
      ...(judges || isolated ? [] : ["--disallowedTools", OF_NO_USE]),
      ...(message ? ["--input-format", "stream-json"] : []),
      ...(isolated?.args ?? []),
      ...(mayHoldKey ? [] : ["--settings", JSON.stringify(overrides)]),
      ...flag("--model", model),
      ...flag("--json-schema", request.schema && schemaText(request.schema)),
      // It would count another vendor's tokens at Anthropic's prices, and stop far too early.
      ...flag("--max-budget-usd", isForeignModel(env, model) ? undefined : request.maxCostUsd),
      ...settings.args,
    ],
    prompt,
    tellsCostLater: !isForeignModel(env, model),
    input: message ? `${JSON.stringify(message)}\n` : undefined,
    inPrivate: mayHoldKey ? (folder) => ({ args: ["--settings", writeSettings(folder, overrides)] }) : undefined,
    // A builder can write to that memory, and its judge would read it.
    env: {
      ...(isolated && agentEnvironment(isolated.env, settings)),
      ...((judges || isolated) && { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" }),
    },
  };
}

function hasSharedMemory(env: Environment): boolean {
  return "autoMemoryDirectory" in readSettings(join(claudeFolder(env), "settings.json"));
}

function writeSettings(folder: string, settings: object): string {
  const file = join(folder, "settings.json");
  writeFileSync(file, JSON.stringify(settings));
  return file;
}

/** A permission can be granted in the user's settings, but a tool that is absent cannot be used. */
function only(besidesReading: string[]): string[] {
  const tools = ["Read", "Grep", "Glob", ...besidesReading].join();
  return [
    ...["--tools", tools, "--allowedTools", tools, "--permission-mode", "dontAsk"],
    ...["--strict-mcp-config", "--setting-sources", "user"],
  ];
}
