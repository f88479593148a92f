import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { birthOf } from "../../src/system/liveness.ts";
import { holderOf, ProcessLock } from "../../src/system/lock.ts";

/** The id is higher than any system's. */
const DEAD = { pid: 99_999_999, birth: "long ago", mark: "PAWL_OWNER_dead", released: false };

function folderWith(claims: Record<number, unknown> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "pawl-lock-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, claim] of Object.entries(claims)) writeFileSync(join(folder, name), JSON.stringify(claim));
  return folder;
}

function take(folder: string): ProcessLock {
  const attempt = ProcessLock.tryTake(folder);
  if (attempt.kind === "held") throw new Error(`Held by ${attempt.pid}`);
  return attempt.lock;
}

test("a lock has one holder until it is released, and its claims stay", () => {
  const folder = folderWith();
  const first = take(folder);
  expect(ProcessLock.tryTake(folder)).toEqual({ kind: "held", pid: process.pid });
  first.release();
  expect(holderOf(folder)).toBeUndefined();
  take(folder);
  expect(holderOf(folder)).toEqual({ pid: process.pid, path: join(folder, "2") });
  expect(readdirSync(folder).sort()).toEqual(["1", "2"]);
});

test("a dead holder, an earlier owner of the same id and a damaged claim hold nothing, and are removed", () => {
  const namesake = { ...DEAD, pid: process.pid };
  const folder = folderWith({ 2: DEAD, 9: "damaged", 10: namesake });
  const lock = take(folder);
  expect([lock.path, lock.endedHolders()]).toEqual([join(folder, "11"), [namesake, DEAD]]);
  lock.remove();
  expect(readdirSync(folder)).toEqual([]);
});

test("a live claim holds the lock even below a dead one", () => {
  const folder = folderWith({ 1: { ...DEAD, pid: process.pid, birth: birthOf(process.pid) }, 2: DEAD });
  expect(ProcessLock.tryTake(folder)).toEqual({ kind: "held", pid: process.pid });
});

test("a holder restores its deleted claim", () => {
  const folder = folderWith();
  const lock = take(folder);
  rmSync(folder, { recursive: true });
  expect([lock.claim(), lock.claim(), holderOf(folder)?.path]).toEqual([true, false, lock.path]);
});
