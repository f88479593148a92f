import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Journal } from "../../src/engine/records/journal.ts";
import { readJournal, skimJournal } from "../../src/engine/records/read-journal.ts";
import { createSandbox } from "../support/sandbox.ts";

const entry = (text) => ({ type: "notice", key: "k", level: "info", text, at: "2030-01-01T00:00:00.000Z", workMs: 0 });
const texts = fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 6 });

function written(path, entries) {
  writeFileSync(path, "");
  const journal = new Journal(path);
  for (const one of entries) journal.append(one, { sync: false });
  return readFileSync(path);
}

test("cut at any byte, a journal keeps its whole lines and takes more", () => {
  const path = join(createSandbox().root, "journal.jsonl");
  fc.assert(
    fc.property(texts, fc.nat(), (some, position) => {
      const bytes = written(path, some.map(entry));
      const cut = bytes.subarray(0, position % (bytes.length + 1));
      writeFileSync(path, cut);
      const journal = new Journal(path);
      journal.append(entry("next"), { sync: false });

      const whole = cut.filter((byte) => byte === 10).length;
      expect(journal.hadForeignLines).toBe(false);
      expect(readJournal(path).entries).toEqual([...some.slice(0, whole), "next"].map(entry));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("with any byte changed, a journal gives only what was written before that byte's line", () => {
  const path = join(createSandbox().root, "journal.jsonl");
  fc.assert(
    fc.property(texts, fc.nat(), (some, position) => {
      const bytes = written(path, some.map(entry));
      const at = position % bytes.length;
      const whole = bytes.subarray(0, at).filter((byte) => byte === 10).length;
      bytes[at] = bytes[at] === 0x41 ? 0x42 : 0x41;
      writeFileSync(path, bytes);

      expect(readJournal(path).entries).toEqual(some.slice(0, whole).map(entry));
      expect([...skimJournal(path)]).toEqual(some.slice(0, whole).map(entry));
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("a journal is read past foreign and repeated lines, however long they are and however they end", () => {
  const path = join(createSandbox().root, "journal.jsonl");
  const entries = ["one", "twee, één €".repeat(50_000), "three"].map(entry);
  const [first, second, third] = written(path, entries).toString().split("\n");
  const forged = JSON.stringify(entry("forged"));
  for (const end of ["\n", "\r\n"]) {
    writeFileSync(path, ["", first, forged, third, second, second, third, ""].join(end));
    expect(readJournal(path)).toEqual({ entries, lines: [first, second, third], foreign: [forged, third, second] });
  }
});

test("a skim passes over steps, but for calls and the last entry", () => {
  const path = join(createSandbox().root, "journal.jsonl");
  const step = (task, workMs) => ({ type: "step-finished", key: "k", task, output: null, workMs });
  const [checks, call, said, guard, keep] = [
    step("checks", 1),
    step("call", 2),
    entry("said"),
    step("guard", 3),
    step("keep", 4),
  ];
  written(path, [checks, call, said, guard, keep]);
  expect([...skimJournal(path)]).toEqual([call, said, keep]);
  written(path, [checks, said]);
  expect([...skimJournal(path)]).toEqual([said]);
});
