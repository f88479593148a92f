import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { z } from "zod";
import { readConfigFile } from "../../src/config/file.ts";
import { readReply } from "../../src/engine/calls/reply.ts";
import { markDone } from "../../src/loops/iterate/requirements/read.ts";
import { parseRuleFile } from "../../src/loops/reflect/memory/rule-list.ts";
import { readEvals } from "../../src/loops/skill/evals/evals.ts";
import { wholeLinesOf } from "../../src/system/lines.ts";
import { parseMarkdown } from "../../src/system/markdown.ts";
import { findBlock } from "../../src/system/marked-block.ts";
import { parseJson } from "../../src/system/text.ts";
import { parseYaml } from "../../src/system/yaml.ts";

const numbered = (amount: number, line: (index: number) => string): string =>
  Array.from({ length: amount }, (_, index) => line(index)).join("\n");

function fileWith(text: string): string {
  const folder = mkdtempSync(join(tmpdir(), "pawl-limits-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "file"), text);
  return join(folder, "file");
}

test("JSON may hold a million values", () => {
  expect(parseJson(`[${"0,".repeat(999_998)}0]`)).toHaveLength(999_999);
  expect(parseJson(`[${"0,".repeat(999_999)}0]`)).toBeUndefined();
});

test("what a string holds is never counted as values", () => {
  const property = fc.property(
    fc.array(fc.string({ unit: fc.constantFrom(...'\\",[{a') }), { minLength: 1 }),
    (list) => {
      expect(parseJson(JSON.stringify(list), list.length + 1)).toEqual(list);
      expect(parseJson(JSON.stringify(list), list.length)).toBeUndefined();
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a reply and a file of evals may hold 100,000 values, and a reply 100 blocks of JSON", () => {
  const list = `[${"0,".repeat(99_999)}0]`;
  expect(readReply(`{"a": ${list}}`, z.object({})).valid).toBe(false);
  expect(() => readEvals(fileWith(list), false)).toThrow("over 100,000 values");
  const blocks = (amount: number): string => "```json\n{}\n```\n".repeat(amount);
  expect([100, 101].map((amount) => readReply(blocks(amount), z.object({})).valid)).toEqual([true, false]);
});

// A search that starts again from each repeat would outlast any deadline.
test("long runs of blank lines, spaces and open comments are read", () => {
  expect(readReply(`{${"\n".repeat(1_000_000)}.\n{}`, z.object({})).valid).toBe(true);
  expect(findBlock(Buffer.alloc(1_000_000, " "), "AGENTS.md")).toBeUndefined();
  expect(parseRuleFile(`- a ${"<!--".repeat(250_000)}`)).toHaveLength(1);
  expect(parseRuleFile("<!--\n".repeat(100_000))).toHaveLength(100_000);
});

test("a config's mistakes past the twentieth are only counted", () => {
  const path = fileWith(numbered(22, (index) => `key${index}: 1`));
  expect(() => readConfigFile(path, [])).toThrow(/:20: unknown key "key19".*\n.*: and 2 more mistakes\.$/);
});

test.each([
  ["brackets", `${"[".repeat(66)}${"]".repeat(66)}`, "nested 64 deep"],
  ["dashes", `${"- ".repeat(66)}a`, "nested 64 deep"],
  ["indents", numbered(66, (index) => `${" ".repeat(index)}a:`), "nested 64 deep"],
  ["tokens", `a:${"\n".repeat(500_000)}`, "500,000 tokens"],
  ["aliases", `[&a 1${", *a".repeat(12_000)}]`, "12,000 anchors and aliases"],
  ["aliases of aliases", `- &a0 x\n${numbered(20, (n) => `- &a${n + 1} [*a${n}, *a${n}]`)}`, "2,000,000 characters"],
  ["an alias of itself", "&a [*a]", "2,000,000 characters"],
  ["a merge of no map", "<<: 1", "Merge sources must be maps"],
  ["two documents", "a: 1\n---\nb: 2", "A second document"],
])("YAML is refused for %s", (_, text, message) => {
  expect(parseYaml(text, { merge: true }).error?.message).toContain(message);
});

test("YAML within the limits means what the library says", () => {
  expect(parseYaml(`${"- ".repeat(64)}a`).error).toBeUndefined();
  const property = fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
    const text = stringify([value, value]);
    expect(parseYaml(text).value).toEqual(parse(text));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["bullets", (more: number) => `${"- ".repeat(32 + more)}a`, "line 1 is nested over 32 deep"],
  ["quotes", (more: number) => `${">".repeat(32 + more)}a`, "line 1 is nested over 32 deep"],
  ["brackets", (more: number) => "[".repeat(1000 + more), "the paragraph at line 1 has over 1,000 marks"],
  ["code", (more: number) => `${"`a`".repeat(500)}\n\n`.repeat(10) + "`".repeat(more), "over 10,000 marks of links"],
  ["tags", (more: number) => "< ".repeat(1000).padEnd(10_000 + more, "a"), "too long for so many tags"],
  ["lines", (more: number) => "\n".repeat(4999 + more), "over 5,000 lines"],
])("Markdown is parsed up to its limit of %s", (_, textWith, excess) => {
  expect(parseMarkdown(textWith(0)).kind).toBe("parsed");
  expect(parseMarkdown(textWith(1))).toEqual({ kind: "too complex", excess: expect.stringContaining(excess) });
});

test("whole lines may span chunks, and one without an end is left out", () => {
  const long = "é".repeat(100_000);
  expect([...wholeLinesOf(fileWith(`a\r\n\n${long}\ntorn`), 300_000)]).toEqual(["a", "", long]);
});

test("of a key that a JSON task file repeats, the one that counts is ticked", () => {
  const tasks = (last: boolean): string => `{"tasks": [{"id": "a", "title": "A", "passes": false, "passes": ${last}}]}`;
  expect(markDone({ path: "t.json", text: tasks(false) }, ["a"])).toBe(tasks(true));
});
