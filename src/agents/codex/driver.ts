import { flag, type Invocation } from "../adapter.ts";
import type { AgentSettings, CallRequest, Driver } from "../agent.ts";
import { saveFile } from "../agent-process.ts";
import { offerSkill } from "../isolation.ts";
import { judgingPrompt } from "../judging-prompt.ts";
import { schemaText } from "../reply.ts";
import { cliDriver } from "../runner.ts";
import { judgingCatalog } from "./catalog.ts";
import {
  hiding,
  installedCopies,
  placeholderSweep,
  providersVariables,
  withoutProject,
  withoutUsersSkills,
} from "./isolation.ts";
import { codexParser } from "./stream.ts";
import { tokenLog } from "./token-log.ts";

export const driver: Driver = cliDriver({
  launch,
  parser: codexParser,
  tokenLog,
  loginHint: "Run `codex login`, or set CODEX_API_KEY.",
  endpoint: (env) => ({ variables: providersVariables(env) }),
  prepare: (request) => [placeholderSweep(request.cwd), ...offerSkill(request, ".agents/skills")],
});

/** The arguments that lift Codex's sandbox. A user may give them to the builder; a read role never gets them. */
const UNSANDBOXING =
  /^(--yolo|--dangerously-|--approve-for-me|--trust|--sandbox|-s|workspace-write$|danger-full-access$)/;

async function launch(request: CallRequest, settings: AgentSettings): Promise<Invocation> {
  const reads = request.access === "read";
  const judges = request.access !== "write";
  const config = [
    'approval_policy="never"',
    ...(request.webSearch ? ['web_search="live"'] : judges ? ['web_search="disabled"'] : []),
    // A trial stands for the person's own session. Any other call has one turn, and nobody to ask.
    ...(request.isolation ? [] : ["features.goals=false", "tools.experimental_request_user_input.enabled=false"]),
    ...(judges ? [...withoutProject(request), ...judgingConfig(request)] : []),
    ...(reads ? [] : writingConfig(request)),
  ];
  return {
    args: [
      ...["exec", "--json", "--skip-git-repo-check"],
      ...(reads ? ["--sandbox", request.sandbox ? "danger-full-access" : "read-only"] : []),
      // A rule that allows a command runs it outside the sandbox.
      ...(judges ? ["--ignore-rules"] : []),
      ...config.flatMap((setting) => ["--config", setting]),
      ...flag("--model", request.model),
      ...flag("--output-schema", request.schema && saveFile(request, "schema.json", schemaText(request.schema))),
      ...settings.args.filter((arg) => !(judges && UNSANDBOXING.test(arg))),
    ],
    prompt: request.prompt,
    inPrivate: judges ? await judgingCatalog(request, settings) : undefined,
  };
}

function judgingConfig(request: CallRequest): string[] {
  return [
    `model_instructions_file=${JSON.stringify(saveFile(request, "system.md", judgingPrompt(request)))}`,
    "agents.enabled=false",
    // It would put the worktree's path before the prompt. Who searches the web needs the date in it.
    `include_environment_context=${request.webSearch}`,
    ...["multi_agent", "sleep_tool", "image_generation"].map((feature) => `features.${feature}=false`),
  ];
}

function writingConfig(request: CallRequest): string[] {
  const { isolation, sandbox, env } = request;
  const skills = isolation ? withoutUsersSkills(env) : [];
  if (sandbox) return [...skills, 'sandbox_mode="danger-full-access"'];
  const hidden = [...request.hidden, ...(isolation ? [...isolation.hidden, ...installedCopies(isolation, env)] : [])];
  return [...skills, ...(hidden.length > 0 ? hiding(hidden) : ['sandbox_mode="workspace-write"'])];
}
