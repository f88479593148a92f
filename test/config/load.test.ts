import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { PawlError } from "../../src/system/errors.ts";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";

const CLEAN = "agent: claude\nchecks:\n  - npm test\nroles:\n  judge: { model: haiku }\nlimits:\n  maxTime: 1h30m\n";

function load(text, sandbox = createSandbox()) {
  vi.stubEnv("XDG_CONFIG_HOME", sandbox.home);
  sandbox.write({ "pawl.yaml": text });
  return loadConfig(sandbox.project, ["builder", "judge"]);
}

test.each([
  ["as written", CLEAN],
  ["with a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with a title, blank lines and an emptied key", `# My settings\n---\n\n${CLEAN}\ncopy:\n#  - .env\n`],
  ["with one check in place of a list", CLEAN.replace("\n  - npm test", " npm test")],
  ["with its version", `version: 1\n${CLEAN}`],
  ["with its version in quotes", `${CLEAN}version: "1"`],
  ["with a time in words", CLEAN.replace("1h30m", "90 Minutes")],
])("a config is read the same %s", (_, text) => {
  expect(load(text)).toMatchObject({
    agent: "claude",
    checks: ["npm test"],
    copy: [],
    roles: { judge: { model: "haiku" } },
    limits: { maxTime: 5_400_000 },
  });
});

test("a type may be in any case, and a number in quotes", () => {
  const config = load('agents: { a: { type: Claude } }\nlimits: { maxRounds: "3", maxCost: "2.5" }');
  expect(config).toMatchObject({ agents: { a: { type: "claude" } }, limits: { maxRounds: 3, maxCost: 2.5 } });
});

test.each([
  ["agent: claude\n\ncheck: [npm test]\n", ':3: unknown key "check". The nearest known key is "checks".'],
  [
    "agents:\n  mine:\n    type: command\n    comand: [x]\n",
    ':4: unknown key "comand". The nearest known key is "command".',
  ],
  ["limits:\n  max-rounds: 3\n", ':2: unknown key "max-rounds". The nearest known key is "maxRounds".'],
  ["Checks: [x]\n", ':1: unknown key "Checks". The nearest known key is "checks".'],
  ["agent: claude\nchek:\n", ':2: unknown key "chek". The nearest known key is "checks".'],
  ["roles:\n  jugde: { model: x }\n", ':2: unknown role "jugde". The nearest known role is "judge".'],
  ["limits:\n  timeout: 20\n", ":2: limits.timeout: must be a time with its unit"],
  ["checks:\n  - a\n  - echo a: b\n", ":3: checks.1: must be text"],
  ["agent: a\nagent: b\n", ":2: Map keys must be unique"],
  [Buffer.from("agent: claude\n", "utf16le"), " is not UTF-8 text"],
  [`# ${"x".repeat(300_000)}`, " holds 300002 bytes"],
])("a mistake exits 2, with its line: %.40j", async (text, message) => {
  const sandbox = inProcess(createSandbox());
  sandbox.write({ "pawl.yaml": text });
  expect(await sandbox.command(["goal", "x"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`pawl.yaml${message}`),
  });
});

test.each([
  ["max-rounds: 3", ':1: unknown key "max-rounds". "maxRounds" belongs under "limits".'],
  ["limits:\n  checks: [x]", ':2: unknown key "checks". "checks" belongs at the top level.'],
  ["agent: a\nprotect: [*.csv]", ':2: YAML takes *.csv for an alias. Put a glob in quotes: "*.csv"'],
  ["roles: { judge: codex }", ":1: roles.judge: must hold keys, among them: agent, model"],
  ["```yaml\nagent: a\n```", ":1: remove the Markdown fence"],
  ["agent:\u00a0a\nmodel: b", ":1: the space after the colon is a no-break space"],
  ['future: [*a]\nversion: "2"', " is of version 2, for a newer pawl"],
  ["version: 2.3.0", ":1: version: must be 1, the version of this file's format"],
  ["sandbox: yes", ":1: sandbox: must be true or false"],
  ["model: 4.5", ":1: model: must be text; put it in quotes"],
  ["prices: { a: { input: 1 } }", ":1: prices.a.output: is missing"],
])("a mistake is told with its remedy: %j", (text, message) => {
  expect(() => load(text)).toThrow(`pawl.yaml${message}`);
});

test("an alias of an anchor is read", () => {
  expect(load("protect: &mine [a]\ncopy: *mine").copy).toEqual(["a"]);
});

test("a pawl.yml is not passed over", () => {
  const sandbox = createSandbox();
  vi.stubEnv("XDG_CONFIG_HOME", sandbox.home);
  sandbox.write({ "pawl.yml": CLEAN });
  expect(() => loadConfig(sandbox.project, [])).toThrow(/does not read .*pawl\.yml/);
});

test("any text is a config or a usage error", () => {
  const sandbox = createSandbox();
  const fragments = [
    "agent",
    "agents",
    "checks",
    "roles",
    "limits",
    "__proto__",
    ": ",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "&a ",
    "*a",
    "<<",
    "~",
    "1",
    '"',
    "---",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 14 }), (parts) => {
      let outcome: unknown;
      try {
        outcome = Array.isArray(load(parts.join(""), sandbox).checks);
      } catch (error) {
        outcome = error instanceof PawlError && error.code === "usage" ? true : error;
      }
      expect(outcome).toBe(true);
    }),
    { seed: 6, numRuns: 500 },
  );
});
