import { randomUUID } from "node:crypto";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { z } from "zod";
import { MEGABYTE, readTail } from "../../system/files.ts";
import type { Environment } from "../../system/process.ts";
import { parseJson } from "../../system/text.ts";
import { flag, type Invocation } from "../adapter.ts";
import type { AgentSettings, CallRequest, Driver, Failure } from "../agent.ts";
import { offerSkill } from "../isolation.ts";
import { judgingPrompt } from "../judging-prompt.ts";
import { mergeSettings } from "../project-settings.ts";
import { promptWithSchema } from "../reply.ts";
import { cliDriver } from "../runner.ts";
import { ALIAS_SUFFIX } from "../skill-signs.ts";
import { opencodeFolder } from "./index.ts";
import { CONFIG_FILES, projectsProviders } from "./providers.ts";
import { opencodeParser } from "./stream.ts";
import { isVersion2 } from "./version.ts";

export const driver: Driver = cliDriver({
  launch,
  parser: opencodeParser,
  endpoint,
  loginHint: "Run `opencode auth login`, or set the provider's API key.",
  // Of two skills with one name, OpenCode keeps whichever it happens to read last.
  prepare: (request) => offerSkill(request, ".opencode/skills", ALIAS_SUFFIX),
});

const READER = "pawl-reader";
const section = z.looseObject({}).optional();
const usersConfig = z.looseObject({
  agent: section,
  experimental: section,
  plugin: z.array(z.unknown()).default([]),
  permission: z.union([section, z.string().transform((action) => ({ "*": action }))]),
});

async function launch(request: CallRequest, settings: AgentSettings): Promise<Invocation | Failure> {
  const own = usersConfig.safeParse(parseJson(request.env.OPENCODE_CONFIG_CONTENT || "{}")).data;
  if (!own) {
    const hint = "Write it as plain JSON, with no comments, so that pawl can add to it.";
    return { kind: "setup", message: "OPENCODE_CONFIG_CONTENT is not a JSON object", hint };
  }
  const judges = request.access !== "write";
  const { isolation } = request;
  const session = (await isVersion2(settings.command, request)) ? `ses_${randomUUID().replaceAll("-", "")}` : undefined;
  const config = {
    ...mergeSettings([projectsProviders(request.ownFolders), own]),
    ...((session || loadsPluginsAtOnce(request)) && { plugin: [...own.plugin, copyOfPlugin(request)] }),
    // Otherwise one step outside the project ends the run with no answer.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
    permission: { ...own.permission, question: "deny", ...(isolation && { skill: { [isolation.skillName]: "deny" } }) },
    ...(judges && { agent: { ...own.agent, [READER]: judgingAgent(request) } }),
  };
  return {
    // The person's background service would take up an unfinished session, with no sandbox and no limit.
    afterCut: session ? ["session", "delete", "--standalone", session] : undefined,
    args: [
      ...["run", "--format", "json", "--title", `pawl ${request.role}`],
      // Version 2 would leave the work to that service. In version 1, only the log tells of retries.
      ...(session ? ["--standalone", "--session", session] : ["--print-logs", "--log-level", "ERROR"]),
      ...(judges ? ["--agent", READER] : []),
      ...flag("--model", request.model),
      ...settings.args,
    ],
    prompt: promptWithSchema(request),
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      ...(request.webSearch && { OPENCODE_ENABLE_EXA: "1" }),
      ...(isolation && { OPENCODE_DISABLE_EXTERNAL_SKILLS: "1", OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: "1" }),
      ...(judges && { OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
    },
  };
}

/** With any plugin, version 1 first waits for npm to fill its config folder, if it can write there. */
function loadsPluginsAtOnce({ sandbox }: CallRequest): boolean {
  return sandbox !== null || existsSync(join(opencodeFolder(), "node_modules"));
}

/** In a folder that the sandbox lets it read. */
function copyOfPlugin({ folder }: CallRequest): string {
  const copy = join(folder, "plugin");
  cpSync(fileURLToPath(new URL("opencode-plugin", import.meta.url)), copy, { recursive: true });
  return pathToFileURL(copy).href;
}

/** Its config takes a key from a variable as `{env:NAME}`. */
function endpoint(env: Environment, ownFolders: readonly string[]): ReturnType<NonNullable<Driver["endpoint"]>> {
  const files = [env.OPENCODE_CONFIG, ...CONFIG_FILES.map((name) => join(opencodeFolder(), name))];
  const projects = JSON.stringify(projectsProviders(ownFolders));
  const config = [env.OPENCODE_CONFIG_CONTENT, projects, ...files.map((file) => file && readTail(file, MEGABYTE))].join(
    "\n",
  );
  return {
    variables: [...config.matchAll(/\{env:(\w+)\}/g)].map(([, name = ""]) => name),
    clouds: { aws: config.includes("amazon-bedrock"), google: config.includes("google-vertex") },
  };
}

/** An agent's own permissions outrank the user's general ones, and this one can start no subagent. */
function judgingAgent(request: CallRequest): object {
  const { access, webSearch } = request;
  const shell = access === "scratch" ? ["bash"] : [];
  const tools = ["read", "grep", "glob", "list", ...shell, ...(webSearch ? ["websearch", "webfetch"] : [])];
  const permission = { "*": "deny", ...Object.fromEntries(tools.map((tool) => [tool, "allow"])) };
  return { mode: "primary", prompt: judgingPrompt(request), permission };
}
