import { join } from "node:path";
import { expect, test } from "vitest";
import { APPROVE, byRole, FIX, GOAL, HANG, hangingProcess } from "../../agents/conformance/goal.ts";
import { twoVendors } from "../../agents/real-agents.ts";
import { isRunning } from "../../support/sandbox.ts";
import { fates } from "./builders.ts";

const BOTH = [...GOAL, "--builders", "claude,codex"];

test("Codex wins, and Claude Code is ended with the command that it runs, its work kept and its tokens counted", async () => {
  const afterClaude = { run: 'until [ -s "$HOME/hanging.pid" ]; do sleep 0.1; done' };
  const claude = byRole([{ write: "half.txt", content: "half\n" }, HANG], APPROVE);
  const { sandbox } = await twoVendors(claude, [afterClaude, ...FIX]);
  const result = await sandbox.pawlJson(BOTH);

  expect(result, result.progress).toMatchObject({ status: "done", rounds: 1, calls: 3, usage: { costUsd: null } });
  expect(fates(result)).toEqual(["claude ended", "codex won"]);
  expect(isRunning(await hangingProcess(sandbox))).toBe(false);
  const [ended, winner] = result.builders;
  expect(ended.usage).toMatchObject({ inputTokens: 280, costUsd: null });
  expect(result.usage.inputTokens).toBeGreaterThan(ended.usage.inputTokens + winner.usage.inputTokens);
  expect(sandbox.git("show", `${ended.ref}:half.txt`)).toBe("half");
});

test("an agent at its usage limit holds up no round and no judge, also in a replay", async () => {
  const limited = [{ refuse: "usage-limit", resetsAt: Date.now() + 3_600_000 }];
  const builder = ({ prompt }) => (prompt.includes("Round 1") ? FIX : [{ write: "begun.txt", content: "x" }, FIX[1]]);
  const codex = (request) => byRole(builder(request), APPROVE)(request);
  const { sandbox } = await twoVendors(limited, codex);
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
  const first = await sandbox.pawlJson([...BOTH, "--max-rounds", "1"], { env });
  expect(fates(first), first.progress).toEqual(["claude ended", "codex kept"]);

  const result = await sandbox.pawlJson(["resume", "--max-rounds", "2"], { env });
  expect(result, result.progress).toMatchObject({ status: "done", rounds: 2 });
  expect(sandbox.read(join(".pawl/runs", result.run, "journal.jsonl"))).not.toContain("run-restarted");
});
