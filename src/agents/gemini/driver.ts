import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../system/text.ts";
import { flag, type Invocation } from "../adapter.ts";
import type { AgentSettings, CallRequest, Driver, Failure, Isolation } from "../agent.ts";
import { saveFile } from "../agent-process.ts";
import { amendFile, givenSkill, offerSkill, type Undo } from "../isolation.ts";
import { judgingPrompt } from "../judging-prompt.ts";
import { promptWithSchema } from "../reply.ts";
import { cliDriver } from "../runner.ts";
import { loginVariables, pinnedLogin } from "./login.ts";
import { sessionFile } from "./session.ts";
import { geminiParser } from "./stream.ts";
import { tokenLog } from "./token-log.ts";

export const driver: Driver = cliDriver({
  launch,
  prepare,
  parser: geminiParser,
  tokenLog,
  endpoint(given, ownFolders) {
    const env = loginVariables(given, ownFolders);
    const google = Boolean(env.GOOGLE_GENAI_USE_VERTEXAI || env.GOOGLE_CLOUD_LOCATION);
    return { variables: Object.keys(env), clouds: { google } };
  },
  loginHint:
    "Set GEMINI_API_KEY. Run `gemini` and choose that or Vertex AI under /auth: signing in with Google now needs a Code Assist licence, and no longer works for a personal account.",
});

function launch(request: CallRequest, settings: AgentSettings): Invocation | Failure {
  const prompt = promptWithSchema(request);
  const session = sessionFile(request, prompt);
  const said = { prompt, input: session && "\n" };
  const common = [
    ...["--output-format", "stream-json", "--skip-trust"],
    ...flag("--model", request.model),
    ...flag("--session-file", session),
  ];
  const login = pinnedLogin(request);
  // A shell belongs in the container that the person has asked for, which would not see the policy.
  if (request.access === "write" || (request.access === "scratch" && settings.sandbox)) {
    // No narrower mode has a shell.
    const mode = ["--approval-mode", "yolo", ...(settings.sandbox ? ["--sandbox"] : [])];
    const mounts = [request.env.SANDBOX_MOUNTS, session && `${session}:${session}:ro`].filter(Boolean).join();
    const env = {
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      ...(request.sandbox && { GEMINI_SANDBOX: "false" }),
      ...(settings.sandbox && { SANDBOX_MOUNTS: mounts }),
    };
    return { ...login, ...said, args: [...common, ...mode, ...settings.args], env: { ...login.env, ...env } };
  }
  const policy = saveFile(request, "policy.toml", toolPolicy(request));
  if (policy.includes(",")) {
    const message = `Gemini CLI would split ${policy} at its comma, and run with no read-only policy`;
    return { kind: "setup", message, hint: "Rename that folder, or give this role to another agent." };
  }
  return {
    ...login,
    // An admin policy outranks the user's, but is ignored on a machine that has one of its own.
    args: [...common, "--admin-policy", policy, "--policy", policy, ...settings.args],
    ...said,
    env: {
      ...login.env,
      // Settings are read before `--skip-trust` takes effect, so the project's hooks and servers stay out.
      GEMINI_CLI_TRUST_WORKSPACE: "false",
      GEMINI_SANDBOX: "false",
      GEMINI_SYSTEM_MD: saveFile(request, "system.md", judgingPrompt(request)),
    },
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
function toolPolicy({ access, webSearch }: CallRequest): string {
  const shell = access === "scratch" ? ["run_shell_command"] : [];
  // Otherwise even `2>&1` would need an approval, which nobody is there to give.
  const syntax = access === "scratch" ? ", allowRedirection = true, allowCommandSubstitution = true" : "";
  const web = webSearch ? ["google_web_search", "web_fetch"] : [];
  const tools = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", ...shell, ...web];
  return `rule = [
  { toolName = ${JSON.stringify(tools)}, decision = "allow", priority = 999${syntax} },
  { toolName = "*", decision = "deny", priority = 998 },
]
`;
}
