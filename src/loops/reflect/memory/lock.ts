import { randomInt, randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../../system/duration.ts";
import { PawlError } from "../../../system/errors.ts";
import { listFolder } from "../../../system/files.ts";
import { sha256 } from "../../../system/hash.ts";
import { birthOf } from "../../../system/liveness.ts";
import { makePrivateFolder, memoryPath, type Place } from "./place.ts";
import { finishUpdate } from "./update.ts";

const MAX_PAUSE_MS = 300;
const PATIENCE_MS = 5 * MINUTE;

/**
 * `night` is held for a whole night, so that two never pay for the same call; `files` only while they are written.
 * Like a run's lock it lasts as long as its process: one that went stale with time would be at the mercy of the clock.
 */
export async function withLock<Result>(
  place: Place,
  name: "night" | "files",
  work: () => Result | Promise<Result>,
): Promise<Result> {
  makePrivateFolder(place, "state");
  const claim = memoryPath(place, "state", `${name}.claims`, `${identityOf(process.pid)}-${randomUUID()}`);
  const began = performance.now();
  while (!tryClaim(claim)) {
    if (performance.now() - began > PATIENCE_MS) {
      throw new PawlError("surroundings", `Another pawl is at work on ${memoryPath(place)}.`, "`pawl runs` shows it.");
    }
    // Of random length, so that two who gave way to each other do not meet again.
    await sleep(randomInt(MAX_PAUSE_MS));
  }
  try {
    if (name === "files") finishUpdate(place);
    return await work();
  } finally {
    withdraw(claim);
  }
}

/** Each makes its claim before it looks for others, so of two at once at least one sees the other and gives way. */
function tryClaim(claim: string): boolean {
  const folder = dirname(claim);
  mkdirSync(folder, { recursive: true });
  writeFileSync(claim, "");
  const others = listFolder(folder).filter((name) => name !== basename(claim));
  const isContested = others.some((name) => name.startsWith(`${identityOf(Number.parseInt(name, 10))}-`));
  for (const path of isContested ? [claim] : others.map((name) => join(folder, name))) withdraw(path);
  return !isContested;
}

function withdraw(claim: string): void {
  try {
    rmSync(claim, { force: true });
  } catch {
    // It counts for nothing once its process has ended, and this error must not hide the work's own.
  }
}

/** Tells a live process from one that had its id before. */
function identityOf(pid: number): string {
  const birth = birthOf(pid) ?? "ended";
  return `${pid}-${sha256(birth, 8)}`;
}
