import { lock } from "proper-lockfile";
import { MINUTE, SECOND } from "../system/duration.ts";
import { hasCode, PawlError } from "../system/errors.ts";
import { makePrivateFolder, memoryPath, type Place } from "./place.ts";

const PAUSE_MS = SECOND / 5;
const PATIENCE_MS = 5 * MINUTE;

/** `night` is held for a whole night, so that two never pay for the same call; `files` only while they are written. */
export async function withLock<Result>(
  place: Place,
  name: "night" | "files",
  work: () => Result | Promise<Result>,
): Promise<Result> {
  makePrivateFolder(place, "state");
  const release = await lock(memoryPath(place, "state", name), {
    realpath: false,
    retries: { retries: PATIENCE_MS / PAUSE_MS, factor: 1, minTimeout: PAUSE_MS },
    // A laptop that sleeps loses its lock. The night may go on: it reads the memory again before it writes.
    onCompromised() {},
  }).catch((error: unknown) => {
    if (!hasCode(error, "ELOCKED")) throw error;
    throw new PawlError("surroundings", `Another pawl is at work on ${memoryPath(place)}.`, "`pawl runs` shows it.");
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
