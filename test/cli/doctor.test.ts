import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";

const troubles = ({ diagnoses }) => diagnoses.filter(({ level }) => level !== "ok");

test("an untested version is a warning, also of an agent that is only installed", async () => {
  const sandbox = createSandbox();
  sandbox.write(
    { claude: "#!/bin/sh\necho '2.1.400 (Claude Code)'\n", codex: "#!/bin/sh\necho codex-cli 9.0.1\n" },
    sandbox.bin,
  );
  sandbox.write({ "pawl.yaml": "checks: ['true']" });
  const result = await sandbox.pawlJson(["doctor"]);

  expect(result.exitCode).toBe(0);
  expect(troubles(result)).toMatchObject([
    { level: "warning", subject: "agent codex", fix: expect.stringContaining("@openai/codex@0.177.3") },
  ]);
});

test.each([
  ["no agent", "checks: ['true']", "agent", "npm install -g @anthropic-ai/claude-code"],
  [
    "a fallback that is not installed",
    "agents: { a: { type: command, command: [sh] } }\nfallback: [gemini]",
    "agent gemini",
    "@google/gemini-cli",
  ],
  ["a remote that is not there", "executor: { type: temporal, remote: origin }", "executor", "give its address"],
  ["a misspelt key", "agnet: claude", "config", "Correct it"],
  [
    "a check without its program",
    "checks: [npm test && no-such-linter .]",
    "check `npm test && no-such-linter .`",
    "Install it",
  ],
])("%s is a problem, with its fix", async (_, config, subject, fix) => {
  const sandbox = inProcess(createSandbox());
  sandbox.write({ "pawl.yaml": config });
  const result = await sandbox.pawlJson(["doctor"]);

  expect(result.exitCode).toBe(1);
  expect(result.diagnoses).toContainEqual(
    expect.objectContaining({ level: "problem", subject, fix: expect.stringContaining(fix) }),
  );
});

test("finds what would fail only once a run uses it", async () => {
  const sandbox = inProcess(createSandbox());
  sandbox.write({
    "package.json": '{ "scripts": { "lint": "true" } }',
    "pawl.yaml": JSON.stringify({
      agents: { mine: { type: "command", command: ["node", "gone.mjs"] }, spare: { type: "comand" } },
      checks: ["npm run lint", "npm run lnt"],
      copy: ["../secret"],
    }),
  });
  sandbox.commit();
  expect(troubles(await sandbox.pawlJson(["doctor"]))).toMatchObject([
    { level: "problem", subject: "agent mine (default)", text: expect.stringMatching(/no file .*gone\.mjs/) },
    { level: "warning", subject: "agent spare", text: expect.stringContaining("unknown type") },
    { level: "warning", subject: "check `npm run lnt`", text: 'package.json has no script "lnt"' },
    { level: "problem", subject: "copy", text: expect.stringContaining("outside the project") },
  ]);
});

test("blames nothing else for a config that cannot be read", async () => {
  const sandbox = inProcess(createSandbox());
  sandbox.write({ "pawl.yaml": "agents: { a: { type: command, command: [sh] } }\nchek: [x]" });
  expect(troubles(await sandbox.pawlJson(["doctor"])).map(({ subject }) => subject)).toEqual(["config"]);
});

test("goes on without git", async () => {
  const sandbox = inProcess(createSandbox());
  rmSync(join(sandbox.bin, "git"));
  expect(troubles(await sandbox.pawlJson(["doctor"])).map(({ subject }) => subject)).toEqual([
    "git",
    "agent",
    "checks",
  ]);
});
