import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "../src/split.mjs";

test("splits an even bill", () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});
