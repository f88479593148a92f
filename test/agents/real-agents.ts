import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AGENT_KINDS } from "../../src/agents/index.ts";
import { WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";
import type { Script } from "./model/script.ts";
import { startModel } from "./model/server.ts";

const installed = (path) => join(repositoryRoot, "test/agents/clis/node_modules", path);

const gemini = (url) => ({
  program: "gemini",
  env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: "gemini-3.1-pro-preview" },
  home: {
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
  },
});

/** For each agent, the variables and the files at home that point its CLI at a scripted model and nowhere else. */
const LOGINS = {
  claude: (url) => ({
    program: "claude",
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
  }),
  codex: (url) => ({
    program: "codex",
    env: { SCRIPTED_KEY: "dummy" },
    home: {
      ".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY", wire_api = "responses" }
`,
    },
  }),
  gemini,
  opencode: (url) => ({
    program: "opencode",
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: "disabled",
        enabled_providers: ["anthropic"],
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy" } } },
      }),
    },
  }),
  acp: (url) => ({ ...gemini(url), args: ["--acp", "--skip-trust"] }),
};

/** A sandbox whose project is a repository, and whose one agent is a real CLI that talks to a scripted model. */
export async function realAgent(type: keyof typeof LOGINS, script: Script) {
  expect(expect.getState().testPath, "`npm test` installs no agent CLI").toMatch(/\.real\.test\.ts$/);
  const model = await startModel(script);
  const sandbox = createSandbox();
  const { program, args = [], env, home = {} } = LOGINS[type](model.url);
  sandbox.link(program, installed(`.bin/${program}`));
  sandbox.write(home, sandbox.home);
  Object.assign(sandbox.env, env);
  const command = [program, ...args];
  sandbox.commit({
    "pawl.yaml": JSON.stringify({ agent: type, ...(type === "acp" && { agents: { acp: { type, command } } }) }),
  });
  return { sandbox, model, call: (request, settings) => callAgent(sandbox, type, request, { command, ...settings }) };
}

/** Makes one call in the sandbox's project: its result, with its `events` and its `folder`. */
export async function callAgent(sandbox, type, request = {}, settings = {}) {
  const events = [];
  const folder = mkdtempSync(join(sandbox.root, "call-"));
  const driver = await AGENT_KINDS.find((kind) => kind.type === type).loadDriver();
  const asked = {
    role: "builder",
    access: "write",
    prompt: "Do the task.",
    webSearch: false,
    timeoutMs: WAIT_DEADLINE_MS,
    cwd: sandbox.project,
    ownFolders: [],
    folder,
    sandbox: null,
    hidden: [],
    signal: new AbortController().signal,
    ...request,
    env: { ...sandbox.env, ...request.env },
    onEvent(event) {
      events.push(event);
      request.onEvent?.(event);
    },
  };
  const result = await driver.call(asked, { args: [], env: {}, sandbox: false, allowOverage: false, ...settings });
  return { ...result, events, folder };
}
