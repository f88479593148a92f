import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonLines, replay } from "./replay.ts";

const SEED = 20261225;

/** For each CLI, the stream of a call that runs a command and then gives this reply, having read 14 tokens. */
const STREAMS = {
  claude: (reply) => [
    { type: "system", subtype: "init" },
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "ls" } }] },
    },
    {
      type: "result",
      subtype: "success",
      result: reply,
      modelUsage: { m: { inputTokens: 7, cacheReadInputTokens: 4, cacheCreationInputTokens: 3, outputTokens: 5 } },
    },
  ],
  codex: (reply) => [
    { type: "item.started", item: { type: "command_execution", command: "ls" } },
    { type: "item.completed", item: { type: "agent_message", text: reply } },
    { type: "turn.completed", usage: { input_tokens: 14, cached_input_tokens: 4, output_tokens: 5 } },
  ],
  gemini: (reply) => [
    { type: "message", role: "assistant", content: "Let me look." },
    { type: "tool_use", tool_name: "run_shell_command", parameters: { command: "ls" } },
    ...[reply.slice(0, 3), reply.slice(3)].map((content) => ({ type: "message", role: "assistant", content })),
    { type: "result", status: "success", stats: { total_tokens: 19, input_tokens: 14, cached: 4, output_tokens: 3 } },
  ],
  opencode: (reply) => [
    { type: "step_start" },
    { type: "tool_use", part: { tool: "bash", state: { input: { command: "ls" } } } },
    { type: "step_finish", part: { reason: "stop", tokens: { input: 7, output: 3 } } },
    { type: "step_start" },
    { type: "text", part: { text: reply } },
    { type: "step_finish", part: { reason: "stop", tokens: { reasoning: 2, cache: { read: 4, write: 3 } } } },
  ],
};

const replies = fc
  .tuple(fc.constantFrom("Done.", "Error 429: rate limit exceeded", "401"), fc.string({ unit: "binary" }))
  .map((parts) => parts.join(""));

const noise = fc.oneof(
  fc.string({ unit: "binary" }).filter((line) => !line.includes("\n")),
  fc.json(),
  fc.json().map((value) => `{"type":"from-the-future","data":${value}}`),
  fc.constant('{"type":"result","resu'),
);

/** The same value with some of its parts, at any depth, replaced by anything. */
function damaged(value) {
  const intact =
    value instanceof Object && !Array.isArray(value)
      ? fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, damaged(part)])))
      : Array.isArray(value)
        ? fc.tuple(...value.map(damaged))
        : fc.constant(value);
  return fc.oneof({ arbitrary: intact, weight: 6 }, { arbitrary: fc.jsonValue(), weight: 1 });
}

describe.each(Object.entries(STREAMS))("%s", (type, streamOf) => {
  const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: SEED, numRuns: 15 });

  test("noise between the events changes nothing", () =>
    holds(replies, fc.infiniteStream(noise), async (reply, lines) => {
      const stream = streamOf(reply).map((event) => `${JSON.stringify(event)}\n${lines.next().value}\n`);
      const result = await replay(type, stream.join(""));
      expect(result).toMatchObject({ reply, usage: { inputTokens: 14, cachedTokens: 4, outputTokens: 5 } });
      expect(result.events.filter(({ type }) => type === "tool-call")).toMatchObject([{ detail: "ls" }]);
    }));

  test("a stream cut short is a failure, even with exit code 0", () => {
    const stream = jsonLines(streamOf("Done."));
    return holds(fc.nat(stream.length - 2), async (length) => {
      expect((await replay(type, stream.slice(0, length))).kind).toBe("failed");
    });
  });

  test("malformed events are never fatal, and usage stays a count", () =>
    holds(fc.array(fc.oneof(...streamOf("Done.").map(damaged)), { minLength: 100, maxLength: 200 }), async (events) => {
      const { costUsd, ...counts } = (await replay(type, jsonLines(events))).usage;
      expect(Object.values(counts).every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
      expect(costUsd === null || costUsd >= 0).toBe(true);
    }));

  test("an empty answer is a failure", async () => {
    expect((await replay(type, jsonLines(streamOf(" ")))).failure.kind).toBe("crash");
  });

  test("an agent that has answered but does not exit has finished", async () => {
    const afterwards = `while true; do echo '{"type":"keep_alive"}'; sleep 1; done`;
    const result = await replay(type, jsonLines(streamOf("Done.")), { afterwards, request: { timeoutMs: 10 ** 7 } });
    expect(result).toMatchObject({ kind: "answered", reply: "Done." });
  });

  test("a missing program is a fault of the setup, and costs nothing", async () => {
    const result = await replay(type, "", { settings: { command: ["no-such-agent"] } });
    expect(result).toMatchObject({ failure: { kind: "setup" }, usage: { costUsd: 0 } });
  });
});

test("Claude Code has not finished while a subagent works in the background", async () => {
  const tasks = (...types) => ({
    type: "system",
    subtype: "background_tasks_changed",
    tasks: types.map((task_type) => ({ task_type })),
  });
  const first = jsonLines([tasks("local_agent", "local_bash"), { type: "result", result: "Waiting." }]);
  const second = jsonLines([tasks("local_bash"), ...STREAMS.claude("Done.")]);
  const afterwards = `sleep 4; printf %s '${second}'; sleep 600`;
  expect((await replay("claude", first, { afterwards })).reply).toBe("Done.");
});

test("an answer that arrives on paid overage is kept, and the agent must rest", async () => {
  const overage = { type: "rate_limit_event", rate_limit_info: { isUsingOverage: true, resetsAt: 2e9 } };
  const result = await replay("claude", jsonLines([overage, ...STREAMS.claude("Done.")]));
  expect(result).toMatchObject({ reply: "Done.", restUntil: 2e12 });
});

test("a CLI's retries are waited for once it has done some work, but not for ever", async () => {
  const [started, ...rest] = STREAMS.codex("Done.");
  const retries = (count) => Array(count).fill({ type: "error", message: "Reconnecting... (connection refused)" });
  const recovery = `sleep 1; printf %s '${jsonLines(rest)}'`;
  const after = (events, afterwards) => replay("codex", jsonLines(events), { afterwards });

  expect((await after([started, ...retries(5)], recovery)).reply).toBe("Done.");
  expect((await after([started, ...retries(11)], "sleep 600")).failure.kind).toBe("overload");
  expect((await after(retries(3), "sleep 600")).failure.kind).toBe("overload");
});

test("Codex fails at once where its sandbox cannot start", async () => {
  const output = "bwrap: Creating new namespace failed: Operation not permitted\n";
  const item = { type: "command_execution", command: "ls", exit_code: 1, aggregated_output: output };
  const { failure } = await replay("codex", jsonLines([{ type: "item.completed", item }]), { afterwards: "sleep 600" });
  expect(failure).toMatchObject({ kind: "setup", hint: expect.stringContaining("user namespaces") });
});
