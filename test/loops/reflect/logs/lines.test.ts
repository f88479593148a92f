import { join } from "node:path";
import { expect, test } from "vitest";
import { lineBatches, readLines } from "../../../../src/system/lines.ts";
import { createSandbox } from "../../../support/sandbox.ts";

async function readBothWays(content) {
  const sandbox = createSandbox();
  sandbox.write({ lines: content });
  const path = join(sandbox.project, "lines");
  const output = [];
  await readLines(path, (line) => output.push(line));
  return { output, log: [...lineBatches(path)].flat() };
}

test("lines are whole wherever a chunk ends", async () => {
  const lines = ["a".repeat(65_535), "", "é€".repeat(40_000), "b", "c".repeat(3_000_000), "no line end"];
  expect(await readBothWays(lines.join("\r\n"))).toEqual({ output: lines, log: lines });
});

test("a line that is too long is skipped in output, and keeps its number in a log", async () => {
  const { output, log } = await readBothWays(`a\n${"b".repeat(17 * 1024 * 1024)}\nc\n`);
  expect(output).toEqual(["a", "c"]);
  expect(log).toEqual(["a", "b".repeat(65_536), "c"]);
});
