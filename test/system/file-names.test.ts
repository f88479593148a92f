import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeNames, encodeNames } from "../../src/system/file-names.ts";

const text = fc.string({ unit: "binary" });

test("any bytes come back from JSON as they were", () => {
  const part = fc.oneof(
    fc.uint8Array(),
    text.map((characters) => Buffer.from(characters)),
  );
  const comesBack = fc.property(fc.array(part), (parts) => {
    const bytes = Buffer.concat(parts);
    const stored = Buffer.from(JSON.stringify(decodeNames(bytes)));
    expect(encodeNames(JSON.parse(stored.toString()))).toEqual(bytes);
  });
  fc.assert(comesBack, { seed: 1, numRuns: 500 });
});

test("UTF-8 beside a stray byte reads as usual", () => {
  const reads = fc.property(text, (name) => {
    expect(decodeNames(Buffer.concat([Buffer.of(0xff), Buffer.from(name)]))).toBe(`\udcff${name}`);
  });
  fc.assert(reads, { seed: 1 });
});
