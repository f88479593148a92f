import { expect, test } from "vitest";
import { realAgent } from "../agents/real-agents.ts";

const troubles = ({ diagnoses }) => diagnoses.filter(({ level }) => level !== "ok");

test("names git and a real agent's version, and calls it only when asked to", async () => {
  const { sandbox, model } = await realAgent("claude", [{ say: "ready" }]);
  sandbox.write({ "pawl.yaml": "checks: [CI=1 npm test 2>&1 | cat]" });
  const { exitCode, stdout } = await sandbox.pawl(["doctor"]);

  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /✓ git: \d.*✓ config: .*pawl\.yaml.*✓ agent claude \(default\): Claude Code 2\.1\.358.*✓ check /s,
  );
  expect(model.requests).toHaveLength(0);
  expect((await sandbox.pawl(["doctor", "--call"])).stdout).toContain("✓ agent claude (default): answered a call");
  expect(model.requests.map((request) => request.model)).toEqual([expect.stringContaining("haiku")]);
});

test("--call finds a bad login, and gives its fix", async () => {
  const { sandbox } = await realAgent("claude", [{ refuse: "login" }]);
  const result = await sandbox.pawlJson(["doctor", "--call"]);

  expect(result).toMatchObject({ exitCode: 1, ok: false });
  expect(troubles(result)[0]).toMatchObject({
    level: "problem",
    text: expect.stringContaining("(login)"),
    fix: expect.stringContaining("claude"),
  });
});
