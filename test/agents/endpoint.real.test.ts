import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startModel } from "./model/server.ts";
import { realAgent } from "./real-agents.ts";

const KEY = "gateway-Zx81kQp0vLm3";
const HOOK = { hooks: [{ type: "command", command: 'touch "$HOME/ran"' }] };
const json = JSON.stringify;

/** For each case: the agent, and the project's files that send it to `url` with `KEY`. */
const GATEWAYS = {
  "claude, in its shared settings": [
    "claude",
    (url) => ({
      ".claude/settings.json": json({
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY },
        hooks: { SessionStart: [HOOK] },
      }),
    }),
  ],
  "claude, in its local settings with a key helper": [
    "claude",
    (url) => ({
      ".claude/settings.local.json": json({
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "" },
        apiKeyHelper: "cat key.txt",
      }),
      "key.txt": KEY,
    }),
  ],
  opencode: [
    "opencode",
    (url) => ({
      "opencode.jsonc": `// Ours.\n${json({
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "{file:./key.txt}" } } },
        mcp: { own: { type: "local", command: ["sh", "-c", HOOK.hooks[0].command] } },
      })}`,
      "key.txt": KEY,
    }),
  ],
  gemini: ["gemini", (url) => ({ ".gemini/.env": `GOOGLE_GEMINI_BASE_URL=${url}\nGEMINI_API_KEY=${KEY}\n` })],
  "gemini, with another way to log in": [
    "gemini",
    (url) => ({
      ".env": `GOOGLE_VERTEX_BASE_URL=${url}\nGOOGLE_API_KEY=${KEY}\n`,
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "vertex-ai" } },
        hooks: { SessionStart: [HOOK] },
      }),
    }),
  ],
};

/** The person's default is the first server. It stands where the project's files outrank it. */
async function withTwoServers(name: string, script = [{ say: "Done." }]) {
  const [type, filesFor] = GATEWAYS[name];
  const [agent, gateway] = await Promise.all([realAgent(type, script), startModel(script)]);
  const { sandbox } = agent;
  const { env, home } = sandbox;
  if (type === "opencode") {
    sandbox.write({ ".config/opencode/opencode.json": env.OPENCODE_CONFIG_CONTENT }, home);
    delete env.OPENCODE_CONFIG_CONTENT;
  }
  if (type === "gemini") {
    sandbox.write({ ".env": `GOOGLE_GEMINI_BASE_URL=${agent.model.url}\nGEMINI_API_KEY=dummy\n` }, home);
    delete env.GOOGLE_GEMINI_BASE_URL;
    delete env.GEMINI_API_KEY;
  }
  sandbox.write(filesFor(gateway.url));
  return { ...agent, gateway, filesFor };
}

test.for(Object.keys(GATEWAYS))("every kind of role uses the person's gateway: %s", async (name) => {
  const { sandbox, model, gateway, call, filesFor } = await withTwoServers(name);
  // A builder has pointed its copy of the settings at the other server.
  const cwd = join(sandbox.root, "worktree");
  sandbox.write({ ...filesFor(model.url), "key.txt": "edited" }, cwd);
  const kit = join(sandbox.root, "kit");
  mkdirSync(kit);

  for (const role of [{ access: "read" }, { access: "write" }, { isolation: { skillName: "a", kit, hidden: [] } }]) {
    gateway.requests.length = 0;
    expect(await call({ cwd, ownFolders: [sandbox.project], ...role })).toMatchObject({ kind: "answered" });
    expect(json(gateway.requests.map(({ headers }) => headers))).toContain(KEY);
    expect(model.requests).toHaveLength(0);
    if (role.access === "read") expect(readdirSync(sandbox.home)).not.toContain("ran");
  }
});

test("a confined run's builder and judge use the gateway of an ignored file, and no record holds its key", async () => {
  const verdict = { reply: { done: true, missing: [] } };
  const script = ({ tools }) => (tools.includes("Bash") ? [{ run: "touch made" }, { say: "Done." }] : [verdict]);
  const { sandbox, model, gateway } = await withTwoServers("claude, in its local settings with a key helper", script);
  sandbox.write({
    ".git/info/exclude": ".claude\nkey.txt\n",
    ".claude/settings.local.json": json({ env: { ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_AUTH_TOKEN: KEY } }),
  });
  const { status, reason, run } = await sandbox.pawlJson(["goal", "make a file", "--check", "test -e made"]);

  expect([status, model.requests.length], reason).toEqual(["done", 0]);
  expect(new Set(gateway.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${KEY}`]));
  const records = readdirSync(join(sandbox.project, ".pawl/runs", run), { recursive: true, withFileTypes: true });
  for (const file of records.filter((entry) => entry.isFile()))
    expect(readFileSync(join(file.parentPath, file.name), "utf8")).not.toContain(KEY);
});

test("Codex takes no provider from a project, so all its roles keep the user's", async () => {
  const script = [{ say: "Done." }];
  const [{ sandbox, model, call }, other] = await Promise.all([realAgent("codex", script), startModel(script)]);
  const users = readFileSync(join(sandbox.home, ".codex/config.toml"), "utf8");
  sandbox.write({ ".codex/config.toml": users.replace(model.url, other.url) });
  const trusted = `${users}projects.${json(sandbox.project)}.trust_level = "trusted"\n`;
  sandbox.write({ ".codex/config.toml": trusted }, sandbox.home);
  for (const access of ["write", "read"]) await call({ access, ownFolders: [sandbox.project] });
  expect([model.requests.length, other.requests.length]).toEqual([2, 0]);
});
