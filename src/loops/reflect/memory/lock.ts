import { randomInt } from "node:crypto";
import { MINUTE } from "../../../system/duration.ts";
import { PawlError } from "../../../system/errors.ts";
import { ProcessLock } from "../../../system/lock.ts";
import { retry } from "../../../system/retry.ts";
import { makePrivateFolder, memoryPath, type Place } from "./place.ts";
import { finishUpdate } from "./update.ts";

const MAX_PAUSE_MS = 300;
const PATIENCE_MS = 5 * MINUTE;

/** `night` is held for a whole night, so that two never pay for the same call; `files` only while they are written. */
export async function withLock<Result>(
  place: Place,
  name: "night" | "files",
  work: () => Result | Promise<Result>,
): Promise<Result> {
  makePrivateFolder(place, "state");
  const lock = await waitForLock(place, name);
  try {
    if (name === "files") finishUpdate(place);
    return await work();
  } finally {
    lock.remove();
  }
}

function waitForLock(place: Place, name: string): Promise<ProcessLock> {
  const until = performance.now() + PATIENCE_MS;
  const held = new PawlError(
    "surroundings",
    `Another pawl is at work on ${memoryPath(place)}.`,
    "`pawl runs` shows it.",
  );
  const take = async (): Promise<ProcessLock> => {
    const attempt = ProcessLock.tryTake(memoryPath(place, "state", `${name}.claims`));
    if (attempt.kind !== "taken") throw held;
    return attempt.lock;
  };
  return retry(take, {
    pauseMs: (error) => (error === held && performance.now() < until ? randomInt(MAX_PAUSE_MS) : undefined),
  });
}
