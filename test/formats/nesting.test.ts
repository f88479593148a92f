import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { readReply } from "../../src/engine/calls/reply.ts";
import { parseJson } from "../../src/system/text.ts";
import { replay } from "../agents/replay.ts";
import { claude } from "../loops/reflect/logs/logs.ts";
import { failure, scanFiles } from "../loops/reflect/logs/scanning.ts";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const verdict = z.object({ done: z.boolean(), notes: z.unknown().optional() });

test("JSON may nest 200 deep", () => {
  expect(parseJson(nested(200))).toBeInstanceOf(Array);
  expect(parseJson(nested(201))).toBeUndefined();
});

test("a record that nests deeper is passed over, and the rest of its log is read", async () => {
  const log = claude([{ tool: "Search", input: { query: "DEEP" } }, failure("fatal: no such remote")]);
  const { titles, read } = await scanFiles([log.replace('"DEEP"', nested(100_000))]);
  expect([titles, read.tornLines]).toEqual([["fatal: no such remote"], 1]);
});

test("so is such an event of a stream", async () => {
  const result = (fields) => `{"type":"result","subtype":"success",${fields}}\n`;
  const stream = result(`"structured_output":{"a":${nested(100_000)}}`) + result('"result":"Done."');
  expect(await replay("claude", stream)).toMatchObject({ kind: "answered", reply: "Done." });
});

test("such a reply is invalid", () => {
  expect(readReply(`{"done": true, "notes": ${nested(100_000)}}`, verdict).valid).toBe(false);
});

test("whatever prose surrounds a fenced answer, a reply gives that answer or none", () => {
  const prose = fc.oneof(fc.string({ unit: "binary" }), fc.json());
  const property = fc.property(prose, prose, fc.boolean(), (before, after, done) => {
    const reading = readReply(`${before}\n\`\`\`json\n{"done": ${done}}\n\`\`\`\n${after}`, verdict);
    if (reading.valid || !/[{}]/.test(before + after)) expect(reading).toEqual({ valid: true, value: { done } });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
