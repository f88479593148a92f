import { chmodSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withLock } from "../../../../src/loops/reflect/memory/lock.ts";
import { makeUpdate, resultOfUpdate } from "../../../../src/loops/reflect/memory/update.ts";
import { writeAtomically } from "../../../../src/system/atomic.ts";
import { useEnvironment } from "../../../support/environment.ts";
import { createSandbox } from "../../../support/sandbox.ts";

/** Higher than any system's process ids. */
const DEAD = 99_999_999;

function createPlace() {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  return { sandbox, place: { home: sandbox.project } };
}

/** An update of two files, which gets no further than the first. */
function cutShort({ sandbox, place }) {
  sandbox.write({ folder: "a file in the way" });
  const writes = new Map(["first", "folder/second"].map((name) => [join(place.home, name), Buffer.from("new")]));
  expect(() => makeUpdate(place, "night", writes, "learned")).toThrow();
  rmSync(join(place.home, "folder"));
  mkdirSync(join(place.home, "folder"));
}

test("whoever next takes the lock finishes an update that was cut short", async () => {
  const { sandbox, place } = createPlace();
  cutShort({ sandbox, place });
  expect(await withLock(place, "files", () => resultOfUpdate(place, "night"))).toBe("learned");
  expect(sandbox.read("folder/second")).toBe("new");
});

test("unless the person has edited one of its files since", async () => {
  const { sandbox, place } = createPlace();
  cutShort({ sandbox, place });
  sandbox.write({ first: "theirs" });
  expect(await withLock(place, "files", () => resultOfUpdate(place, "night"))).toBeUndefined();
  expect([sandbox.read("first"), sandbox.exists("folder/second")]).toEqual(["theirs", false]);
});

test("the lock has one holder at a time, and a dead one is none", async () => {
  const { sandbox, place } = createPlace();
  sandbox.write({ [`.pawl/memory/state/night.claims/${DEAD}-01234567-x`]: "" });
  const order = [];
  const hold = async () => order.push("in") && order.push(await sleep(20, "out"));
  await Promise.all([withLock(place, "night", hold), withLock(place, "night", hold)]);
  expect(order).toEqual(["in", "out", "in", "out"]);
});

test("an atomic write keeps the file's mode, and clears away the drafts of the dead alone", () => {
  const { sandbox, place } = createPlace();
  const live = `.rules.md.${process.ppid}.pawl-draft`;
  sandbox.write({ "rules.md": "old", [`.rules.md.${DEAD}.pawl-draft`]: "ha", [live]: "ha" });
  const path = join(place.home, "rules.md");
  chmodSync(path, 0o666);
  writeAtomically(path, "new");
  expect(readdirSync(place.home).sort()).toEqual([live, "rules.md"]);
  expect([sandbox.read("rules.md"), statSync(path).mode & 0o777]).toEqual(["new", 0o666]);
});
