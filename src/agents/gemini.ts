import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../system/text.ts";
import { type Adapter, flag, type Invocation, type StreamReader } from "./adapter.ts";
import type { CallRequest, Failure, Isolation } from "./agent.ts";
import { saveFile } from "./agent-process.ts";
import { classify } from "./failures.ts";
import { amendFile, givenSkill, offerSkill, type Undo } from "./isolation.ts";
import type { AgentKind, AgentSettings } from "./kind.ts";
import { detailOf, type StreamState } from "./progress.ts";
import { appendToReply, promptWithSchema } from "./reply.ts";
import { cliAgent } from "./runner.ts";
import { tokens } from "./usage.ts";

export const gemini: AgentKind = {
  type: "gemini",
  cli: {
    program: "gemini",
    title: "Gemini CLI",
    installCommand: "npm install -g @google/gemini-cli",
    testedVersion: "0.72.0",
  },
  reportsCost: false,
  hasSandbox: true,
  create: (settings) => cliAgent(adapter, settings),
};

const adapter: Adapter = { launch, prepare, reader, loginHint: "Run `gemini` and sign in, or set GEMINI_API_KEY." };

function launch(request: CallRequest, settings: AgentSettings): Invocation | Failure {
  const common = ["--output-format", "stream-json", "--skip-trust", ...flag("--model", request.model)];
  const prompt = promptWithSchema(request);
  if (request.access === "write") {
    // No narrower mode has a shell.
    const mode = ["--approval-mode", "yolo", ...(settings.sandbox ? ["--sandbox"] : [])];
    return { args: [...common, ...mode, ...settings.args], prompt, env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } };
  }
  const policy = saveFile(request, "policy.toml", readOnlyPolicy(request.webSearch));
  if (policy.includes(",")) {
    const message = `Gemini CLI would split ${policy} at its comma, and run with no read-only policy`;
    return { kind: "setup", message, hint: "Rename that folder, or give this role to another agent." };
  }
  return {
    // An admin policy outranks the user's, but is ignored on a machine that has one of its own.
    args: [...common, "--admin-policy", policy, "--policy", policy, ...settings.args],
    prompt,
    // Settings are read before `--skip-trust` takes effect, so the project's hooks and servers stay out.
    // A container would not see the policy, and a role with no shell needs none.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "false", GEMINI_SANDBOX: "false" },
  };
}

/** A skill in the working folder outranks an installed one of its name. The layers' lists of disabled ones add up. */
function prepare(request: CallRequest, { skillName }: Isolation): Undo[] {
  if (givenSkill(request)) return offerSkill(request, ".agents/skills");
  const section = z.looseObject({}).catch({});
  const disable = (text: string): string => {
    const own = section.parse(parseJson(text));
    const skills = section.parse(own.skills);
    return JSON.stringify({ ...own, skills: { ...skills, disabled: [skills.disabled ?? [], skillName].flat() } });
  };
  return [amendFile(join(request.cwd, ".gemini", "settings.json"), disable)];
}

/** No approval mode is read-only: the model can leave plan mode by itself. */
function readOnlyPolicy(webSearch: boolean): string {
  const web = webSearch ? ["google_web_search", "web_fetch"] : [];
  const tools = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", ...web];
  return `rule = [
  { toolName = ${JSON.stringify(tools)}, decision = "allow", priority = 999 },
  { toolName = "*", decision = "deny", priority = 998 },
]
`;
}

const geminiEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_use"), tool_name: z.string(), parameters: z.looseObject({}).catch({}) }),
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

function reader(progress: StreamState): StreamReader {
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
      if (event?.type === "message") {
        reply = appendToReply(reply, event.content);
        progress.text(event.content);
      } else if (event?.type === "tool_use") {
        reply = "";
        progress.toolCall(event.tool_name, detailOf(event.parameters));
      } else if (event?.type === "error") lastError = event.message;
      else if (event) onResult(event);
    },
    onStderr(line) {
      const [text, attempt] = /^Attempt (\d+) failed.*Retrying \w+ \w+/.exec(line) ?? [];
      if (text) progress.retrying(classify(text, { kind: "overload" }), Number(attempt));
    },
  };
}
