import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/atomic.ts";
import { Lock } from "./lock.ts";
import type { Records } from "./records.ts";

/** A run without a branch has nothing whose absence would show that the person has given it up. */
export async function markDiscarded(records: Records): Promise<void> {
  const lock = await Lock.take(records);
  try {
    writeAtomically(markOf(records), "");
  } finally {
    lock.release();
  }
}

export function isMarkedDiscarded(records: Records): boolean {
  return existsSync(markOf(records));
}

/** Named by the journal's length, so that it holds only until the run is resumed. */
function markOf({ folder, journal }: Records): string {
  return join(folder, `discarded-at-${statSync(journal).size}`);
}
