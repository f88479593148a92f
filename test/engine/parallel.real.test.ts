import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { configSchema } from "../../src/config/schema.ts";
import { startRun } from "../../src/engine/start.ts";
import { APPROVE } from "../agents/conformance/goal.ts";
import { realAgent } from "../agents/real-agents.ts";

const role = { name: "reader", access: "read", webSearch: true, prompt: "Read.\n<!-- brief -->\nPart {{ part }}." };
const reply = z.object({ done: z.boolean(), missing: z.array(z.string()) });

/** A loop of one's own, which asks four questions at once. */
const fanOut = {
  name: "fan-out",
  roles: () => [role],
  tasks: [],
  needsWorkspace: false,
  async run(run) {
    await Promise.all([1, 2, 3, 4].map((part) => run.ask(`part/${part}`, role, { part }, null, reply)));
    return { status: "done", reason: "All were read." };
  },
};

/** The engine runs in this process here, so the process is given the sandbox's environment and no other. */
async function runIn({ env, project }, config) {
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => vi.unstubAllEnvs());
  const entries = [];
  const request = {
    project: { root: project, home: project, cwd: project },
    config: configSchema.parse(config),
    objective: "read",
    input: null,
  };
  const state = await startRun(fanOut, request, {
    signal: new AbortController().signal,
    onEntry: (entry) => entries.push(entry),
    onActivity() {},
  });
  return { state, entries };
}

test("calls in parallel share one wait for a usage limit, and none starts before it ends", async () => {
  let resetsAt: number;
  const { sandbox, model } = await realAgent("claude", () => {
    resetsAt ??= Math.ceil(Date.now() / 1000 + 3) * 1000;
    return model.requests.length <= 2 ? [{ refuse: "usage-limit", resetsAt }] : APPROVE;
  });
  Object.assign(sandbox.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" });
  const { state, entries } = await runIn(sandbox, { agent: "claude", limits: { concurrency: 2 } });

  expect(state).toMatchObject({ ending: { status: "done" }, calls: 6 });
  const starts = entries.filter(({ type }) => type === "call-started").map(({ at }) => Date.parse(at));
  expect(starts.map((at) => at > resetsAt)).toEqual([false, false, true, true, true, true]);
});
