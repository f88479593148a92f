import { describe, expect, test } from "vitest";
import { APPROVE, byRole, FIX, GOAL, isJudge } from "../agents/conformance/goal.ts";
import { realAgent, twoVendors } from "../agents/real-agents.ts";
import { scriptAgent } from "../support/scripted.ts";

const subscription = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
const configure = (sandbox, config) => sandbox.write({ "pawl.yaml": JSON.stringify(config) });

test("any role goes to any agent and model", async () => {
  const { sandbox, claude, codex } = await twoVendors(FIX, APPROVE, {
    roles: { judge: { agent: "codex", model: "gpt-5.5" } },
  });
  const result = await sandbox.pawlJson([...GOAL, "--model", "claude-sonnet-4-5"]);

  expect(result, result.progress).toMatchObject({ status: "done", calls: 2 });
  expect(new Set(claude.map(({ model }) => model))).toEqual(new Set(["claude-sonnet-4-5"]));
  expect(codex.map((request) => [request.model, isJudge(request)])).toEqual([["gpt-5.5", true]]);
  expect(result.usage.costUsd).toBeNull();
  expect(result.usage.knownCostUsd).toBeGreaterThan(0);
});

describe("fallback", () => {
  test("moves on at a usage limit, and does not try the first choice again before it resets", async () => {
    const limited = [{ refuse: "usage-limit", resetsAt: Date.now() + 3_600_000 }];
    const { sandbox, claude, codex } = await twoVendors(limited, byRole(FIX, APPROVE), { fallback: ["codex"] });
    const result = await sandbox.pawlJson([...GOAL, "--model", "claude-sonnet-4-5"], { env: subscription });

    expect(result, result.progress).toMatchObject({ status: "done", rounds: 1, calls: 3 });
    expect(claude).toHaveLength(1);
    expect(codex.map(({ model }) => model)).not.toContain("claude-sonnet-4-5");
  });

  test.each([
    ["its limit resets", () => ({ refuse: "usage-limit", resetsAt: Date.now() + 1000 })],
    ["an outage has had time to pass", () => ({ refuse: "overload" })],
  ])("returns to the first choice when %s", async (_, refusal) => {
    const { sandbox, model } = await realAgent("claude", (request) => (isJudge(request) ? APPROVE : [refusal()]));
    const spare = scriptAgent(
      sandbox,
      { builder: { write: { "fixed.txt": "" }, shell: "sleep 5" } },
      { agent: "claude", fallback: ["scripted"] },
    );
    const result = await sandbox.pawlJson(GOAL, { env: subscription });

    expect(result, result.progress).toMatchObject({ status: "done", rounds: 1 });
    expect(spare.roles()).toEqual(["builder"]);
    expect(isJudge(model.requests.at(-1))).toBe(true);
  });
});

test("overload is waited out visibly, for longer each time", async () => {
  let waits = 0;
  const { sandbox } = await realAgent("claude", (request) =>
    waits < 2 ? [{ refuse: "overload" }] : byRole(FIX, APPROVE)(request),
  );
  const pawl = sandbox.pawl(GOAL);
  pawl.stdout.on("data", (chunk) => {
    waits += String(chunk).match(/Waiting/g)?.length ?? 0;
  });
  expect((await pawl).stdout).toMatch(/Waiting 2s, until .*overloaded.*Waiting 4s, .*done: .*1 round/s);
});

describe("cost", () => {
  test("is estimated from the config's prices, and marked so", async () => {
    const { sandbox } = await realAgent("codex", byRole(FIX, APPROVE));
    configure(sandbox, {
      agent: "codex",
      model: "gpt-5.5",
      prices: { "gpt-5.5": { input: 2, cachedInput: 1, output: 10 } },
    });
    const { usage, progress } = await sandbox.pawlJson([...GOAL, "--max-cost", "5"]);

    const { inputTokens, cachedTokens, outputTokens } = usage;
    expect(Math.min(inputTokens, cachedTokens, outputTokens)).toBeGreaterThan(0);
    expect(usage.costUsd * 1e6).toBeCloseTo((inputTokens - cachedTokens) * 2 + cachedTokens + outputTokens * 10);
    expect(usage.estimated).toBe(true);
    expect(progress).toContain("about $");
  });

  test("that is unknown refuses --max-cost, for a fallback too, and --max-tokens holds in its place", async () => {
    const { sandbox, claude, codex } = await twoVendors(FIX, FIX, { fallback: ["codex"] });
    expect(await sandbox.pawlJson([...GOAL, "--max-cost", "5"])).toMatchObject({
      exitCode: 2,
      hint: expect.stringContaining("--max-tokens"),
    });
    expect([...claude, ...codex]).toEqual([]);

    const result = await sandbox.pawlJson([...GOAL, "--agent", "codex", "--max-tokens", "10"]);
    expect(result).toMatchObject({
      status: "exhausted",
      calls: 1,
      reason: "The limit of 10 tokens was reached.",
      usage: { costUsd: null },
    });
  });
});
