import { mkdirSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Holds } from "../../src/system/sandbox/holds.ts";
import { createSandbox } from "../support/sandbox.ts";

describe.runIf(process.platform === "linux")("the entries of a folder that is held open", () => {
  afterEach(() => vi.useRealTimers());

  function makeFolder() {
    const folder = join(createSandbox().home, "folder");
    for (const name of ["a", "b"]) mkdirSync(join(folder, name), { recursive: true });
    symlinkSync("a", join(folder, "link"));
    return folder;
  }
  const targetsOf = (entries) => [...entries.values()].map((handle) => readlinkSync(handle)).sort();
  const inAMinute = () => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });

  test("serve the next process too, and leave out links", () => {
    const folder = makeFolder();
    inAMinute();
    const [first, second] = [new Holds(), new Holds()];
    const entries = first.entriesOf(folder);
    first.release();

    expect(second.entriesOf(folder)).toBe(entries);
    expect(targetsOf(entries)).toEqual([join(folder, "a"), join(folder, "b")]);
    second.release();
  });

  test("are read anew while the folder has only just changed", () => {
    const folder = makeFolder();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 60_000 });
    const holds = new Holds();

    expect(holds.entriesOf(folder)).not.toBe(holds.entriesOf(folder));
    holds.release();
  });

  test("follow a change, and stay open for the process that was given them before it", async () => {
    const folder = makeFolder();
    // The change must fall in a later tick of the file system's clock.
    await new Promise((resolve) => setTimeout(resolve, 20));
    inAMinute();
    const [first, second] = [new Holds(), new Holds()];
    const before = first.entriesOf(folder);
    renameSync(join(folder, "a"), join(folder, ".ssh"));

    expect([...second.entriesOf(folder).keys()].sort()).toEqual([join(folder, ".ssh"), join(folder, "b")]);
    second.release();
    expect(targetsOf(before)).toEqual([join(folder, ".ssh"), join(folder, "b")]);
    first.release();
  });
});
