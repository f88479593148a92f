import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calculatorIn } from "../support/calculator.ts";
import { inProcess } from "../support/in-process.ts";
import { quickCalculator } from "../support/quick-calculator.ts";
import { hasSamples, samples } from "../support/samples.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startDashboard } from "./dashboard.ts";

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

test("only the printed address is let in", async () => {
  const sandbox = createSandbox();
  const [{ address, ask }, other] = await Promise.all([startDashboard(sandbox), startDashboard(sandbox)]);
  expect(address.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);

  expect(await statusOf(address)).toBe(200);
  expect(await statusOf(address, { host: "localhost:9000", origin: "http://localhost:9000" })).toBe(200);
  for (const path of ["/", "/api/runs", `/api/runs${other.address.search}`]) {
    expect(await statusOf(new URL(path, address)), path).toBe(403);
  }
  for (const headers of [{ host: "localhost.example.com" }, { origin: other.address.origin }, { origin: "null" }]) {
    expect(await statusOf(address, headers), JSON.stringify(headers)).toBe(403);
  }
  for (const body of ["", '{"action":"apply","run":"x"}', '{"action":"forget","id":"--help","global":false}']) {
    expect((await ask("actions", { method: "POST", body })).status, body).toBe(400);
  }

  expect(await sandbox.pawl(["ui", "--port", address.port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`Port ${address.port} is in use.`),
  });
});

test("nothing outside a run is served, and what is huge comes in parts", async () => {
  const printed = Array.from({ length: 5000 }, (_, line) => `line ${line}`).join("\n");
  const builder = { write: { "big.txt": "a long line of text\n".repeat(30_000) }, reply: printed };
  const world = calculatorIn(inProcess(createSandbox()), { builder }, { files: { "private.txt": "not for the page" } });
  const { run, base } = await world.goal("--check", "true", "--no-judge");
  const { ask, read } = await startDashboard(world);

  let transcript = "";
  let pages = 0;
  for (let line = 0; line !== null; pages++) {
    const { turns, next } = (await read(`runs/${run}/calls/1/${line}`)).transcript;
    transcript += turns[0].text;
    line = next;
  }
  expect({ pages, transcript }).toEqual({ pages: 3, transcript: `${printed}\n` });
  const { patch, omissions } = await read(`runs/${run}/diffs/all`);
  expect(patch.length).toBeLessThan(210_000);
  expect(omissions).toEqual(["big.txt (shown in part)"]);

  const prompt = join(world.project, ".pawl/runs", run, "transcripts/round-1-build-1/prompt.md");
  expect((await read(`runs/${run}/calls/1/0`)).prompt).toBe(readFileSync(prompt, "utf8"));
  rmSync(prompt);
  symlinkSync(join(world.project, "private.txt"), prompt);
  expect((await read(`runs/${run}/calls/1/0`)).prompt).toBe("");
  for (const path of [`runs/..%2Fruns%2F${run}`, `runs/${run}/diffs/${base}`, `runs/${run}/calls/2/0`]) {
    expect((await ask(path)).status, path).toBe(404);
  }

  expect((await read(`matters/${run}`))[0].offers.filter(({ takesNote }) => takesNote)).toEqual([]);
  expect(await world.built.pawlJson(["show", "--html", "nowhere/run.html"])).toMatchObject({ exitCode: 2 });
});

test("a shared file leaves out a key that only begins in a finding's quote", async () => {
  const [begin, body] = [`-----BEGIN ${"PRIVATE"} KEY-----`, "bm90IGEgcmVhbCBrZXkgYXQgYWxs"];
  const finding = {
    title: "A key is in the notes",
    severity: "critical",
    file: "notes.md",
    quote: begin,
    fix: "Cut it.",
  };
  const files = { "notes.md": `# Notes\n${begin}\n${body}\n${begin.replace("BEGIN", "END")}\n` };
  const script = { "critic:safety": { reply: { findings: [finding] } }, orchestrator: { reply: { rulings: [] } } };
  const world = quickCalculator(script, { files });
  await world.pawlJson(["review", "notes.md", "--critics", "safety", "--no-fix"]);
  await world.built.pawlJson(["show", "--html", "review.html"]);
  expect(world.read("review.html")).toContain('{"number":2,"parts":["","[redacted]",""]}');
  expect(world.read("review.html")).not.toContain(body);
});

const ACP_AGENT = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const results = { initialize: { protocolVersion: 1 }, "session/new": { sessionId: "s" } };
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (method === "session/prompt") {
    for (const update of JSON.parse(process.argv[1])) send({ method: "session/update", params: { sessionId: "s", update } });
  }
  send({ id, result: results[method] ?? { stopReason: "end_turn" } });
});`;

test("an ACP agent's updates read as words, tools and their output", async () => {
  const text = (text) => ({ type: "text", text });
  const output = (said) => ({ type: "content", content: text(said) });
  const diff = { type: "diff", path: "a.txt", newText: "new" };
  const updates = [
    { sessionUpdate: "tool_call", toolCallId: "1", kind: "execute", title: "make", content: [output("in /src")] },
    { sessionUpdate: "tool_call_update", toolCallId: "1", status: "in_progress", content: [output("oo")] },
    { sessionUpdate: "tool_call_update", toolCallId: "1", status: "failed", content: [output("oops")] },
    { sessionUpdate: "tool_call", toolCallId: "2", kind: "edit", title: "a.txt" },
    { sessionUpdate: "tool_call_update", toolCallId: "2", status: "completed", content: [diff, output("1 edit")] },
    { sessionUpdate: "tool_call", toolCallId: "3", title: "Look", status: "completed", content: [output("seen")] },
    { sessionUpdate: "from_the_future" },
    ...["It is ", "done."].map((piece) => ({ sessionUpdate: "agent_message_chunk", content: text(piece) })),
  ];
  const other = { type: "acp", command: ["node", "-e", ACP_AGENT, JSON.stringify(updates)] };
  const sandbox = inProcess(createSandbox());
  sandbox.commit({ "pawl.yaml": JSON.stringify({ agent: "other", agents: { other } }) });
  const [{ read }, { run }] = await Promise.all([
    startDashboard(sandbox),
    sandbox.pawlJson(["goal", "x", "--check", "true", "--max-rounds", "1", "--no-judge"]),
  ]);
  expect((await read(`runs/${run}/calls/1/0`)).transcript.turns).toEqual([
    { kind: "tool", tool: "execute", text: "make" },
    { kind: "error", text: "oops" },
    { kind: "tool", tool: "edit", text: "a.txt" },
    { kind: "output", text: "1 edit" },
    { kind: "tool", tool: "other", text: "Look" },
    { kind: "output", text: "seen" },
    { kind: "text", text: "It is done." },
  ]);
});

test.skipIf(!hasSamples)(
  "each CLI's stream reads as words, tools and their output, and cost goes by role",
  async () => {
    const types = ["claude", "codex", "gemini", "opencode"];
    const replaying = (type) => ({
      type,
      command: ["sh", "-c", 'cat "$0"', join(samples, "agents", type, "tool-failure.jsonl")],
    });
    const sandbox = inProcess(createSandbox());
    sandbox.commit({
      "pawl.yaml": JSON.stringify({ agents: Object.fromEntries(types.map((type) => [type, replaying(type)])) }),
    });
    const goal = (type) =>
      sandbox.pawlJson(["goal", "x", "--agent", type, "--check", "true", "--max-rounds", "1", "--no-judge"]);
    const results = [];
    for (const type of types) results.push(await goal(type));
    const { read } = await startDashboard(sandbox);

    for (const { run } of results) {
      expect((await read(`runs/${run}/calls/1/0`)).transcript.turns.slice(-3)).toMatchObject([
        { kind: "tool", text: expect.stringContaining("echo oops >&2; exit 3") },
        { text: expect.stringContaining("oops") },
        { kind: "text", text: expect.stringMatching(/^Wrote the file; the command failed\.\s*$/) },
      ]);
    }
    expect((await read(`runs/${results[0].run}`)).roles).toMatchObject([
      { role: "builder", calls: 1, tokens: 480, cost: "$0.0024", share: 1 },
    ]);
  },
);
