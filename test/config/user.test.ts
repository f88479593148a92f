import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import shipped from "../../pawl.schema.json" with { type: "json" };
import { loadConfig } from "../../src/config/load.ts";
import { inProcess } from "../support/in-process.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";

const USER = `agent: claude
model: opus
agents: { mine: { type: command, command: [mine], args: [-v] }, other: { type: codex } }
roles: { judge: { model: haiku }, critic: { agent: gemini } }
limits: { maxRounds: 3, maxTime: 1h }
reflect: { promoteAfter: 5 }
notify: say done
protect: [a]
`;

function load(project) {
  const sandbox = createSandbox();
  vi.stubEnv("XDG_CONFIG_HOME", sandbox.home);
  sandbox.write({ "pawl/config.yaml": USER }, sandbox.home);
  sandbox.write({ "pawl.yaml": project });
  return loadConfig(sandbox.project, ["judge", "critic"]);
}

test("the project's config wins over the user's, entry by entry", () => {
  const config = load("agents: { mine: { type: acp } }\nlimits: { maxRounds: 7 }\nnotify: []\nprotect: [b]\nmodel:");
  expect(config).toMatchObject({ agent: "claude", model: "opus", notify: [], protect: ["b"] });
  expect(config.agents).toEqual({ mine: { type: "acp" }, other: { type: "codex" } });
  expect(config.limits).toEqual({ maxRounds: 7, maxTime: 3_600_000 });
  expect(config.reflect).toMatchObject({ promoteAfter: 5, withinDays: 14 });
});

test("the user's models stay with the user's agent", () => {
  const { model, roles } = load("agent: codex");
  expect({ model, roles }).toEqual({ model: undefined, roles: { critic: { agent: "gemini" } } });
});

test("a run reads the user's config from their home, and a mistake there is told with its file and line", async () => {
  const { pawlJson, built, write, home } = inProcess(createSandbox());
  const config = "agents: { mine: { type: command, command: [sh, -c, 'echo BLOCKED: reached'] } }\n";
  write({ ".config/pawl/config.yaml": config }, home);
  expect(await pawlJson(["goal", "x"])).toMatchObject({ status: "blocked" });
  write({ ".config/pawl/config.yaml": `${config}notfy: x\n` }, home);
  expect((await built.pawlJson(["goal", "x"])).reason).toContain('.config/pawl/config.yaml:2: unknown key "notfy"');
});

test("the JSON Schema is up to date, takes the documented config, and refuses mistakes", async () => {
  const { stdout } = await createSandbox().pawl(["schema"]);
  expect(shipped, "Run `node scripts/generate.mjs`").toEqual(JSON.parse(stdout));

  const isValid = new Ajv().compile(shipped);
  const page = readFileSync(join(repositoryRoot, "docs/config.md"), "utf8");
  for (const text of [USER, ...page.match(/(?<=```yaml\n).*?(?=```)/gs)]) expect(isValid(parse(text)), text).toBe(true);
  for (const text of ["check: [a]", "limits: { timeout: 20 }", "checks: { a: b }", "agents: { a: { comand: [x] } }"]) {
    expect(isValid(parse(text)), text).toBe(false);
  }
});
