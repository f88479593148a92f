import assert from "node:assert/strict";
import { test } from "node:test";
import { duplicates } from "../src/duplicates.mjs";

test("finds an order that came twice", () => {
  assert.deepEqual(duplicates([{ id: 1 }, { id: 2 }, { id: 1 }]), [{ id: 1 }]);
});

test("finds none among different orders", () => {
  assert.deepEqual(duplicates([{ id: 1 }, { id: 2 }]), []);
});
