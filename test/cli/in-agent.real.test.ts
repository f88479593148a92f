import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { realAgent } from "../agents/real-agents.ts";
import { WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { pawlProgram, repositoryRoot } from "../support/sandbox.ts";

const NAMES = ["flag", "goal", "iterate", "optimize", "reflect", "review", "skill", "verify"].map(
  (name) => `pawl-${name}`,
);

/** How a person would type the command to each CLI. */
const SESSIONS = {
  codex: ["exec", "$pawl-review docs/post.md"],
  gemini: ["--skip-trust", "--prompt", "/pawl-review docs/post.md"],
  opencode: ["run", "--title", "test", "--command", "pawl-review", "docs/post.md"],
};

const session = ({ project, env }, program, args) =>
  execa(program, args, { cwd: project, env, extendEnv: false, stdin: "ignore", timeout: WAIT_DEADLINE_MS });

test.for(Object.keys(SESSIONS))("%s finds the command, and gives the model its steps and the request", async (type) => {
  const { sandbox, model } = await realAgent(type, [{ say: "Hello." }]);
  await sandbox.pawl(["init", "--skills"]);
  await session(sandbox, type, SESSIONS[type]);

  const { prompt } = model.requests.at(-1);
  expect(prompt).toContain("`pawl review ARGUMENTS --detach`");
  expect(prompt).toContain(type === "codex" ? "$pawl-review docs/post.md" : "The person's request: docs/post.md");
});

test("Claude Code finds the commands and the plugin, and may start and follow a run without asking", async () => {
  const { sandbox, model } = await realAgent("claude", [
    { run: "pawl goal 'Finish it' --check 'test -f done' --no-judge --agent mine --detach" },
    { run: "pawl follow --for 90s --quiet" },
    { say: "Done." },
  ]);
  const mine = { type: "command", command: ["touch", "done"] };
  sandbox.write({ "pawl.yaml": JSON.stringify({ agents: { mine } }) });
  sandbox.write({ pawl: `#!/bin/sh\nexec node '${pawlProgram}' "$@"\n` }, sandbox.bin);
  await sandbox.pawl(["init", "--skills"]);
  const flags = ["--output-format", "stream-json", "--verbose", "--plugin-dir", join(repositoryRoot, "plugin")];
  const { stdout } = await session(sandbox, "claude", ["--print", "/pawl-goal Finish it", ...flags]);

  const events = stdout.split("\n").map((line) => JSON.parse(line));
  const found = events.find(({ subtype }) => subtype === "init").slash_commands.filter((name) => /^pawl/.test(name));
  expect(found.sort()).toEqual([...NAMES, ...NAMES.map((name) => `pawl:${name}`)]);
  const { prompt, results } = model.requests.at(-1);
  expect(prompt).toContain("The person's request: Finish it");
  expect(results[1]).toMatch(/done: The checks hold.*pawl apply/s);
});
