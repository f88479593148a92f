import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { inspectVersioned, readVersioned } from "../../src/system/version.ts";

const schema = z.object({ version: z.literal(1), names: z.array(z.string()).default([]) });
const FORMAT = { schema, version: 1, maxBytes: 40 };
const PRECIOUS = { ...FORMAT, remedy: "Restore it." };

function fileWith(text: string): string {
  const folder = mkdtempSync(join(tmpdir(), "pawl-version-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "file.json"), text);
  return join(folder, "file.json");
}

test("a file is read through its schema, with or without a BOM, and may be absent", () => {
  const path = fileWith('\ufeff{"version": 1}\r\n');
  expect(readVersioned(path, PRECIOUS)).toEqual({ version: 1, names: [] });
  expect(readVersioned(`${path}.absent`, PRECIOUS)).toBeUndefined();
});

test.each([
  ['{"version": 1, "na', "It holds no whole JSON object. Restore it."],
  ["\0\0\0", "It holds no whole JSON object. Restore it."],
  ['{"version": 1, "names": [1]}', 'Its "names" is not as pawl writes it. Restore it.'],
])("the damage in %j is named, or passed over where there is no remedy", (text, hint) => {
  const path = fileWith(text);
  expect(() => readVersioned(path, PRECIOUS)).toThrow(
    expect.objectContaining({ message: `${path} is damaged.`, hint }),
  );
  expect(readVersioned(path, FORMAT)).toBeUndefined();
});

test("a newer file is not taken for a damaged one, and a larger one is refused", () => {
  const path = fileWith('{"version": 2, "names": 0}');
  expect(() => readVersioned(path, FORMAT)).toThrow("for a newer pawl");
  expect(inspectVersioned(path, FORMAT).kind).toBe("newer");
  expect(() => readVersioned(fileWith(" ".repeat(41)), FORMAT)).toThrow("holds 41 bytes");
});
