import { type Adapter, flag, type Invocation } from "./adapter.ts";
import type { CallRequest } from "./agent.ts";
import { saveFile } from "./agent-process.ts";
import { codexReader } from "./codex-events.ts";
import { isolate, placeholderSweep, withoutProject } from "./codex-isolation.ts";
import { offerSkill } from "./isolation.ts";
import type { AgentKind, AgentSettings } from "./kind.ts";
import { schemaText } from "./reply.ts";
import { cliAgent } from "./runner.ts";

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
  reader: codexReader,
  loginHint: "Run `codex login`, or set CODEX_API_KEY.",
  prepare: (request) => [placeholderSweep(request.cwd), ...offerSkill(request, ".agents/skills")],
};

/** The arguments that lift Codex's sandbox. A user may give them to the builder; a read role never gets them. */
const UNSANDBOXING =
  /^(--yolo|--dangerously-|--approve-for-me|--trust|--sandbox|-s|workspace-write$|danger-full-access$)/;

function launch(request: CallRequest, settings: AgentSettings): Invocation {
  const reads = request.access === "read";
  const config = [
    'approval_policy="never"',
    ...(request.webSearch ? ['web_search="live"'] : []),
    ...accessConfig(request),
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

function accessConfig(request: CallRequest): string[] {
  if (request.access === "read") return withoutProject(request);
  return request.isolation ? isolate(request.isolation, request.env) : ['sandbox_mode="workspace-write"'];
}
