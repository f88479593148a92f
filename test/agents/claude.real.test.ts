import { expect, test } from "vitest";
import { HOUR } from "../../src/system/duration.ts";
import { overageHeaders } from "./model/anthropic.ts";
import { realAgent } from "./real-agents.ts";

const subscription = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
const resetsAt = Math.round((Date.now() + HOUR) / 1000) * 1000;

test("paid overage stops the call as a usage limit, whose cost is not taken for zero", async () => {
  const { call } = await realAgent("claude", [{ run: "sleep 600", headers: overageHeaders(resetsAt) }]);
  const { failure, usage } = await call({ env: subscription });
  expect(failure).toMatchObject({ kind: "usage-limit", resetsAt, hint: expect.stringContaining("allowOverage") });
  expect(usage.costUsd).not.toBe(0);
});

test("paid overage goes on where the config allows it", async () => {
  const headers = overageHeaders(resetsAt);
  const { call } = await realAgent("claude", [
    { run: "sleep 1", headers },
    { say: "Done.", headers },
  ]);
  const result = await call({ env: subscription }, { allowOverage: true });
  expect(result).toMatchObject({ reply: "Done.", restUntil: undefined });
});

test("it stops itself at the budget, and what it spent is reported", async () => {
  const { call } = await realAgent("claude", [{ run: "true" }]);
  const { failure, usage } = await call({ maxCostUsd: 0.002 });
  expect(failure.kind).toBe("budget");
  expect(usage.costUsd).toBeGreaterThanOrEqual(0.002);
});

test("another vendor's model has no known cost, and no budget at Anthropic's prices", async () => {
  const { call } = await realAgent("claude", [{ run: "true" }, { say: "Done." }]);
  expect(await call({ model: "MiniMax-M3", maxCostUsd: 0.0001 })).toMatchObject({
    reply: "Done.",
    usage: { costUsd: null },
  });
});

test("an interrupted call reports the tokens that it had used", async () => {
  const { call } = await realAgent("claude", [{ run: "true" }, { run: "sleep 600" }]);
  const stop = new AbortController();
  const result = await call({ signal: stop.signal, onEvent: ({ detail }) => detail === "sleep 600" && stop.abort() });
  expect(result).toMatchObject({ kind: "failed", usage: { inputTokens: 280, cachedTokens: 80, costUsd: null } });
});

test("a subagent in the background is waited for, and counted once", async () => {
  const { call, sandbox, model } = await realAgent("claude", ({ prompt }) =>
    prompt.includes("Do the task.")
      ? [{ delegate: "Work slowly." }, { say: "Done." }]
      : [{ run: "sleep 4; touch late.txt" }, { say: "Worked." }],
  );
  const result = await call();
  expect(result).toMatchObject({ reply: "Done.", usage: { inputTokens: 140 * model.requests.length } });
  expect(sandbox.exists("late.txt")).toBe(true);
});

test("a read role logs in through the user's settings", async () => {
  const { call, sandbox, model } = await realAgent("claude", [{ say: "Looked." }]);
  sandbox.write({ ".claude/settings.json": JSON.stringify({ apiKeyHelper: "echo from-helper" }) }, sandbox.home);
  expect((await call({ access: "read", env: { ANTHROPIC_API_KEY: undefined } })).reply).toBe("Looked.");
  expect(model.requests[0].headers["x-api-key"]).toBe("from-helper");
});

test("an account with no credit is no limit to wait for", async () => {
  const { call } = await realAgent("claude", [{ refuse: "no-credit" }]);
  expect((await call()).failure).toMatchObject({ kind: "setup", hint: expect.stringContaining("credit") });
});
