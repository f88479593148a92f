import { expect, test } from "vitest";
import { APPROVE, byRole, FIX, GOAL } from "./conformance/goal.ts";
import { USAGE } from "./model/script.ts";
import { realAgent } from "./real-agents.ts";

test("a subagent's tokens count, though Codex leaves them out of its total", async () => {
  const own = [{ delegate: "Help out." }, { run: "until test -f helped; do sleep 0.1; done" }, { say: "Done." }];
  const help = { run: "touch helped; sleep 600", usage: { ...USAGE, outputTokens: 9000 } };
  const { call } = await realAgent("codex", ({ prompt }) => (prompt.includes("Help out.") ? [help] : own));
  expect((await call()).usage.outputTokens).toBe(9000 + own.length * USAGE.outputTokens);
});

test("with prices, ten dollars stop a call that is under way", async () => {
  const dear = { run: "sleep 600", usage: { ...USAGE, outputTokens: 1000 } };
  const { sandbox, model } = await realAgent("codex", byRole([FIX[0], dear, FIX[1]], APPROVE));
  const agents = { codex: { type: "codex", model: "gpt-6-sol" } };
  const prices = { "gpt-6-sol": { input: 0, output: 10_000 } };
  sandbox.write({ "pawl.yaml": JSON.stringify({ agent: "codex", agents, prices }) });
  const result = await sandbox.pawlJson(GOAL);

  expect(result, result.progress).toMatchObject({ status: "exhausted", reason: "The limit of $10 was reached." });
  expect(model.requests).toHaveLength(2);
});

test("a judge keeps the person's own catalog of models", async () => {
  const { sandbox, model, call } = await realAgent("codex", [{ say: "Done." }]);
  sandbox.run("sh", ["-c", "codex debug models > models.json"]);
  const ours = { ...JSON.parse(sandbox.read("models.json")).models[0], slug: "ours", default_reasoning_level: "xhigh" };
  const catalog = JSON.stringify(`${sandbox.home}/models.json`);
  const config = `model_catalog_json = ${catalog}\n${sandbox.read("../home/.codex/config.toml")}`;
  sandbox.write({ "models.json": JSON.stringify({ models: [ours] }), ".codex/config.toml": config }, sandbox.home);
  await call({ access: "read" });

  expect(JSON.parse(model.requests[0].body)).toMatchObject({ model: "ours", reasoning: { effort: "xhigh" } });
  expect(model.requests[0].body).not.toContain("apply_patch");
});
