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
