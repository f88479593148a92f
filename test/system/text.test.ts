import { expect, test } from "vitest";
import { markdownTable } from "../../src/system/text.ts";

test("a table's cell stays one cell of text", () => {
  expect(markdownTable(["Command"], [["a | b\n<img>"]])).toBe("| Command |\n|---|\n| a \\| b \\<img> |");
});
