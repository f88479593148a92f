import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MEGABYTE } from "../../src/system/files.ts";
import { createSandbox, isRunning } from "../support/sandbox.ts";
import { callAgent } from "./real-agents.ts";

const schema = { type: "object", properties: { done: { type: "boolean" } }, required: ["done"] };

const callScript = (script, request = {}, settings = {}) =>
  callAgent(createSandbox(), "command", request, { command: ["sh", "-c", script, "sh"], ...settings });

test("reads the prompt on standard input, and its output is the reply", async () => {
  const prompt = "$(touch no) `é`\n\nrate limit exceeded\n";
  const result = await callScript("cat; echo noise >&2", { prompt });
  expect(result).toMatchObject({ kind: "answered", reply: prompt });
  expect(result.usage).toEqual({ inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null });
  expect(readFileSync(join(result.folder, "prompt.md"), "utf8")).toBe(prompt);
});

test("gets its role, arguments and variables, and no schema from a surrounding pawl", async () => {
  const { reply } = await callScript(
    'echo "$PAWL_ROLE,$1,$MINE,$INHERITED,$PAWL_SCHEMA,$CLAUDECODE"',
    { role: "critic:style", env: { INHERITED: "kept", MINE: "replaced", PAWL_SCHEMA: "outer", CLAUDECODE: "1" } },
    { args: ["an arg"], env: { MINE: "own" } },
  );
  expect(reply).toBe("critic:style,an arg,own,kept,,\n");
});

test("gets a schema both as a file and in the prompt", async () => {
  const { reply } = await callScript('cat "$PAWL_SCHEMA"; echo; cat', { schema });
  const [file, ...prompt] = reply.split("\n");
  expect(JSON.parse(file)).toEqual(schema);
  expect(prompt).toContain(file);
});

test("may say nothing, and is marked as having had no web search", async () => {
  expect(await callScript("true", { webSearch: true })).toMatchObject({ reply: "", withoutWebSearch: true });
});

test("a non-zero exit is a crash, whatever it printed, with the end of standard error", async () => {
  const script = `echo '{"done":true}'; node -e 'console.error("x".repeat(1e6), "401 at last")'; exit 7`;
  const { failure } = await callScript(script, { schema });
  expect(failure).toEqual({ kind: "crash", message: expect.stringMatching(/^exit code 7: x{1,2000} 401 at last$/) });
});

test("a missing program is a fault of the setup", async () => {
  const { failure } = await callScript("", {}, { command: ["no-such-agent"] });
  expect(failure).toMatchObject({ kind: "setup", message: expect.stringContaining("no-such-agent") });
});

test("of a huge output, the reply is the end", async () => {
  const { reply } = await callScript(`node -e 'console.log("x".repeat(2e7))'; echo BLOCKED: no key`);
  expect(reply.length).toBe(4 * MEGABYTE);
  expect(reply.slice(-17)).toBe("\nBLOCKED: no key\n");
});

test.each([
  ["bare", '{"done":true}'],
  ["fenced, after prose with a brace", 'I looked at f() { }.\n```json\n{\n  "done": true\n}\n```'],
])("one that lingers after its JSON, %s, has finished", async (_, output) => {
  const result = await callScript('echo "$1"; exec sleep 600', { schema }, { args: [output] });
  expect(result).toMatchObject({ kind: "answered", reply: `${output}\n` });
});

test("JSON without the required keys is no answer, however long the quiet", async () => {
  const { reply, events } = await callScript(`echo '{"thinking":1}'; sleep 4; echo '{"done":true}'`, { schema });
  expect(reply).toContain('{"done":true}');
  expect(events[0]).toEqual({ type: "text", text: '{"thinking":1}' });
});

test("an interruption ends it and what it started", async () => {
  const stop = new AbortController();
  const result = await callScript("sleep 600 & echo $!; wait", { signal: stop.signal, onEvent: () => stop.abort() });
  expect(result.kind).toBe("failed");
  expect(isRunning(Number(result.events[0].text))).toBe(false);
});

test("one that never answers times out", async () => {
  expect((await callScript("sleep 600", { timeoutMs: 200 })).failure.kind).toBe("timeout");
});
