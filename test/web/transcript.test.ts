import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { transcriptOf } from "../../src/web/runs/transcript.ts";
import { jsonLines } from "../agents/replay.ts";
import { hasSamples, samples } from "../support/samples.ts";

const folder = mkdtempSync(join(tmpdir(), "pawl-transcript-"));
afterAll(() => rmSync(folder, { recursive: true }));

const LONG = "word ".repeat(600);
const text = (words) => ({ kind: "text", text: words });
const tool = (name, detail) => ({ kind: "tool", tool: name, text: detail });
const output = (printed) => ({ kind: "output", text: printed });
const error = (printed) => ({ kind: "error", text: printed });

const message = (type, block, more) => ({ type, message: { content: [block] }, ...more });
const item = (stage, fields) => ({ type: `item.${stage}`, item: fields });
const ls = { id: "1", type: "command_execution", command: "ls" };

test.each([
  [
    "claude",
    "words and output that a run would clip or drop",
    [
      message("assistant", { type: "text", text: LONG }),
      message("assistant", { type: "tool_use", id: "1", name: "Todo", input: { items: [1] } }),
      message("user", { type: "tool_result", tool_use_id: "1", content: [{ type: "text", text: LONG }] }),
    ],
    [text(`${LONG}\n\n`), tool("Todo", '{"items":[1]}'), output(LONG)],
  ],
  [
    "claude",
    "words that are not the model's",
    [
      message("user", { type: "text", text: "A brief." }),
      message("assistant", { type: "text", text: "Log in." }, { error: "authentication_failed" }),
    ],
    [text("A brief.\n\nLog in.\n\n")],
  ],
  [
    "codex",
    "each call once, whether or not its start was told",
    [
      item("started", ls),
      item("completed", { ...ls, aggregated_output: "a.txt", exit_code: 0 }),
      item("completed", { id: "2", type: "file_change", changes: [{ path: "a.txt" }, { path: "b.txt" }] }),
      item("started", { id: "3", type: "web_search", query: "" }),
      item("completed", { id: "3", type: "web_search", query: "pawls" }),
      item("completed", { id: "4", type: "mcp_tool_call", tool: "open", arguments: { url: "here" } }),
    ],
    [
      tool("shell", "ls"),
      output("a.txt"),
      tool("edit", "a.txt b.txt"),
      tool("web_search", "pawls"),
      tool("open", "here"),
    ],
  ],
  [
    "codex",
    "a command that never ended, and an error",
    [item("started", ls), { type: "error", message: "Reconnecting" }],
    [tool("shell", "ls"), error("Reconnecting")],
  ],
  [
    "gemini",
    "prose in pieces, and errors",
    [
      ...["One", " ", "two."].map((content) => ({ type: "message", role: "assistant", content })),
      { type: "tool_result", status: "error", output: "No such file." },
      { type: "error", message: "Loop detected" },
    ],
    [text("One two."), error("No such file."), error("Loop detected")],
  ],
  [
    "opencode",
    "a refused tool, and what it tells itself",
    [
      { type: "tool_use", part: { tool: "read", state: { input: { filePath: "a.txt" }, error: "Refused." } } },
      { type: "text", part: { text: "Go on.", synthetic: true } },
    ],
    [tool("read", "a.txt"), error("Refused."), text("Go on.\n\n")],
  ],
  ["command", "JSON as it was printed", [{ done: true }], [text('{"done":true}\n')]],
])("%s: %s", async (type, _, events, turns) => {
  const file = join(folder, "stdout.log");
  writeFileSync(file, jsonLines(events));
  expect(await transcriptOf(file, type, 0)).toEqual({ turns, next: null });
});

test.skipIf(!hasSamples).each([
  ["claude/tool-failure", "tool output tool error text"],
  ["codex/tool-failure", "tool tool error text"],
  ["gemini/tool-failure", "tool tool output text"],
  ["opencode/tool-failure", "tool output tool error text"],
  ["claude/auth-error", "text"],
  ["codex/drop-once", "error text"],
  ["gemini/repeat-call", "tool tool tool tool error"],
  ["opencode/perm-outside", "tool error"],
])("the captured %s reads as: %s", async (name, kinds) => {
  const { turns } = await transcriptOf(join(samples, "agents", `${name}.jsonl`), name.split("/")[0], 0);
  expect(turns.map(({ kind }) => kind).join(" ")).toBe(kinds);
});
