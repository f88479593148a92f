import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDate } from "../src/date.mjs";

test("reads day/month/year", () => {
  assert.deepEqual(parseDate("24/12/2031"), { year: 2031, month: 12, day: 24 });
});

test("reads ISO dates", () => {
  assert.deepEqual(parseDate("2031-12-24"), { year: 2031, month: 12, day: 24 });
});
