import { expect, test } from "vitest";
import { SECOND } from "../../src/system/duration.ts";
import { PATIENTLY } from "../support/deadline.ts";
import { isRunning } from "../support/sandbox.ts";
import { APPROVE, byRole, FIX, GOAL, HANG, hangingProcess, isJudge } from "./conformance/goal.ts";
import { overageHeaders } from "./model/anthropic.ts";
import { realAgent } from "./real-agents.ts";

const subscription = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };

test("after kill -9, resume ends what was left and repeats no finished call", async () => {
  let judge = [{ stream: "hang" }];
  let builder = [HANG];
  const { sandbox, model } = await realAgent("claude", (request) => (isJudge(request) ? judge : builder));
  const kill = (run) => run.kill("SIGKILL") && run;

  const first = sandbox.pawl(GOAL);
  const leftBehind = await hangingProcess(sandbox);
  await kill(first);

  builder = FIX;
  const second = sandbox.pawl(["resume"]);
  await expect.poll(() => model.requests.some(isJudge), PATIENTLY).toBe(true);
  await kill(second);
  expect(isRunning(leftBehind)).toBe(false);

  judge = APPROVE;
  expect(await sandbox.pawlJson(["resume"])).toMatchObject({ exitCode: 0, status: "done", rounds: 1 });
  expect(model.requests.map(isJudge)).toEqual([false, false, false, true, true]);
});

test.each([
  ["a usage limit", (resetsAt) => ({ refuse: "usage-limit", resetsAt })],
  ["paid overage", (resetsAt) => ({ run: "sleep 600", headers: overageHeaders(resetsAt) })],
])("%s is waited out, and costs no round", async (_, limited) => {
  let resetsAt: number;
  let tooEarly = 0;
  const { sandbox } = await realAgent("claude", (request) => {
    resetsAt ??= Math.ceil(Date.now() / SECOND + 3) * SECOND;
    if (Date.now() >= resetsAt) return byRole(FIX, APPROVE)(request);
    if (request.results.length === 0) tooEarly++;
    return [limited(resetsAt)];
  });
  const result = await sandbox.pawlJson(GOAL, { env: subscription });
  expect(result, result.progress).toMatchObject({ status: "done", rounds: 1, calls: 3 });
  expect(tooEarly).toBe(1);
});

test("a dropped stream is tried again", async () => {
  const { sandbox, model } = await realAgent("claude", (request) =>
    model.requests.length <= 3 ? [{ stream: "drop" }] : byRole(FIX, APPROVE)(request),
  );
  expect(await sandbox.pawlJson(GOAL)).toMatchObject({ status: "done", rounds: 1 });
});

test("the remaining budget stops a builder in the middle of its call", async () => {
  const { sandbox } = await realAgent("claude", [{ run: "true" }]);
  const result = await sandbox.pawlJson([...GOAL, "--max-cost", "0.002"]);
  expect(result, result.progress).toMatchObject({ exitCode: 1, status: "exhausted", calls: 1 });
  expect(result.usage.costUsd).toBeLessThan(0.004);
});

test("a compatible endpoint gets its own model and token for every role, and not the user's key", async () => {
  const { sandbox, model } = await realAgent("claude", byRole(FIX, APPROVE));
  sandbox.write({
    "pawl.yaml": `agent: minimax
agents:
  minimax:
    type: claude
    model: MiniMax-M3
    env: { ANTHROPIC_BASE_URL: "\${MINIMAX_URL}", ANTHROPIC_AUTH_TOKEN: "\${MINIMAX_KEY}" }
`,
  });
  const env = { ANTHROPIC_BASE_URL: `${model.url}/unused`, MINIMAX_URL: model.url, MINIMAX_KEY: "dummy-token" };
  const result = await sandbox.pawlJson(GOAL, { env });

  expect(result, result.progress).toMatchObject({ status: "done", usage: { costUsd: null } });
  expect(model.requests.map(({ model, headers }) => [model, headers.authorization, headers["x-api-key"]])).toEqual(
    Array(3).fill(["MiniMax-M3", "Bearer dummy-token", undefined]),
  );
});

/** More than $10 in the middle of a builder's call, in turns that each fit the context window. */
const usage = { inputTokens: 100, cachedTokens: 0, outputTokens: 300_000 };
const DEAR = [...["true", "ls", "echo", "pwd", "uname"].map((run) => ({ run, usage })), ...FIX];

test("the default limit does not count what a subscription covers", async () => {
  const { sandbox } = await realAgent("claude", byRole(DEAR, APPROVE));
  const result = await sandbox.pawlJson(GOAL, { env: subscription });
  expect(result, result.progress).toMatchObject({ status: "done", calls: 2 });
  expect(result.usage.costUsd).toBeGreaterThan(10);
  expect(result.usage.subscriptionCostUsd).toBe(result.usage.costUsd);
  expect(result.progress).toMatch(/would have cost \$\d+\.\d\d without a subscription/);
});

test.each([
  ["a key", {}, []],
  ["a gateway's token", { ANTHROPIC_API_KEY: undefined, ANTHROPIC_AUTH_TOKEN: "dummy" }, []],
  ["a key beside a subscription", { CLAUDE_CODE_OAUTH_TOKEN: "dummy" }, []],
  ["a subscription under the person's own limit", subscription, ["--max-cost", "10"]],
])("ten dollars stop a builder with %s", async (_, env, flags) => {
  const { sandbox, model } = await realAgent("claude", byRole(DEAR, APPROVE));
  const result = await sandbox.pawlJson([...GOAL, ...flags], { env });
  expect(result, result.progress).toMatchObject({ status: "exhausted", reason: "The limit of $10 was reached." });
  expect(model.requests.length).toBeLessThan(DEAR.length);
});

test("paid overage is money", async () => {
  const headers = overageHeaders(Date.now() + 3600 * SECOND);
  const { sandbox } = await realAgent(
    "claude",
    byRole(
      DEAR.map((turn) => ({ ...turn, headers })),
      APPROVE,
    ),
  );
  sandbox.write({ "pawl.yaml": "allowOverage: true\n" });
  const result = await sandbox.pawlJson(GOAL, { env: subscription });
  expect(result, result.progress).toMatchObject({ status: "exhausted", calls: 1 });
  expect(result.usage.subscriptionCostUsd).toBeUndefined();
});

test.each(["--model", "~/.claude/settings.json"])("a local model named by %s is the judge's too", async (place) => {
  const { sandbox, model } = await realAgent("claude", byRole(FIX, APPROVE));
  if (place !== "--model") {
    delete sandbox.env.ANTHROPIC_BASE_URL;
    const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_MODEL: "qwen3-coder" };
    sandbox.write({ ".claude/settings.json": JSON.stringify({ env }) }, sandbox.home);
  }
  const result = await sandbox.pawlJson(place === "--model" ? [...GOAL, place, "qwen3-coder"] : GOAL);
  expect(result, result.progress).toMatchObject({ status: "done", calls: 2 });
  expect(model.requests.map(({ model }) => model)).toEqual(Array(3).fill("qwen3-coder"));
  expect(result.progress.match(/no small model|stops at 2,000,000 tokens/g)).toHaveLength(2);
});

test.each(["login", "overload"])("a gateway that turns the small model away as a %s costs no run", async (refuse) => {
  const { sandbox } = await realAgent("claude", (request) =>
    request.model.includes("haiku") ? [{ refuse }] : byRole(FIX, APPROVE)(request),
  );
  expect(await sandbox.pawlJson(GOAL)).toMatchObject({ status: "done", rounds: 1 });
});

test("in the sandbox a builder writes any of the project's files, and may read the web", async () => {
  const files = [".husky/pre-commit", ".vscode/settings.json", ".claude/skills/a/SKILL.md", ".mcp.json"];
  const turns = [
    ...files.map((write) => ({ write, content: "{}\n" })),
    { run: "echo 'repos: []' > .pre-commit-config.yaml" },
    // The search is a further request to the model.
    { tool: "WebSearch", input: { query: "A query" } },
    ...FIX,
  ];
  const { sandbox, model } = await realAgent("claude", (request) =>
    request.prompt.includes("A query") ? [{ say: "A page" }] : byRole(turns, APPROVE)(request),
  );
  expect(await changedBy(sandbox)).toEqual([...files, ".pre-commit-config.yaml", "fixed.txt"].sort());
  expect(model.requests.at(-2).results.at(-2)).toContain("A page");
  expect(model.requests[0].tools).toEqual(expect.arrayContaining(["Agent", "Skill"]));
  expect(model.requests[0].body).not.toMatch(/ScheduleWakeup|CronCreate|EnterWorktree/);
});

test("the person's own rules still stop a builder", async () => {
  const turns = [
    { run: "touch asked.txt" },
    { run: "touch asked.txt; echo > .pre-commit-config.yaml" },
    ...["denied.txt", "asked.md", ".husky/pre-commit"].map((write) => ({ write, content: "\n" })),
    ...FIX,
  ];
  const { sandbox } = await realAgent("claude", byRole(turns, APPROVE));
  const permissions = { ask: ["Bash(touch *)", "Edit(asked.md)"], deny: ["Edit(denied.txt)"] };
  sandbox.write({ ".claude/settings.json": JSON.stringify({ permissions }) }, sandbox.home);
  expect(await changedBy(sandbox)).toEqual([".husky/pre-commit", "fixed.txt"]);
});

async function changedBy(sandbox) {
  const result = await sandbox.pawlJson(GOAL);
  expect(result, result.progress).toMatchObject({ status: "done" });
  return sandbox.git("diff", "--name-only", result.base, result.commit).split("\n");
}
