import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AGENT_KINDS } from "../../src/agents/index.ts";
import { WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { createSandbox } from "../support/sandbox.ts";
import { LOGINS } from "./logins.ts";
import type { Script } from "./model/script.ts";
import { startModel } from "./model/server.ts";

/** A sandbox whose project is a repository, and whose one agent is a real CLI that talks to a scripted model. */
export async function realAgent(name: keyof typeof LOGINS, script: Script) {
  expect(expect.getState().testPath, "`npm test` installs no agent CLI").toMatch(/\.real\.test\.ts$/);
  const model = await startModel(script);
  const sandbox = createSandbox();
  const { type = name, program, path, args = [], env, home = {} } = LOGINS[name](model.url);
  sandbox.link(program, path);
  sandbox.write(home, sandbox.home);
  Object.assign(sandbox.env, env);
  const command = [program, ...args];
  sandbox.commit({
    "pawl.yaml": JSON.stringify({ agent: type, ...(type === "acp" && { agents: { acp: { type, command } } }) }),
  });
  return { sandbox, model, call: (request, settings) => callAgent(sandbox, type, request, { command, ...settings }) };
}

/** The real Claude Code and the real Codex in one sandbox, each with a scripted model of its own. */
export async function twoVendors(claudeScript, codexScript, config = {}) {
  const [claude, codex] = [await realAgent("claude", claudeScript), await realAgent("codex", codexScript)];
  const { sandbox } = claude;
  sandbox.link("codex", LOGINS.codex("").path);
  const env = { CODEX_HOME: join(codex.sandbox.home, ".codex"), SCRIPTED_KEY: "dummy" };
  sandbox.write({ "pawl.yaml": JSON.stringify({ agent: "claude", agents: { codex: { env } }, ...config }) });
  return { sandbox, claude: claude.model.requests, codex: codex.model.requests };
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
