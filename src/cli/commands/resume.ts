import type { OptionsOf } from "../../command/flags.ts";
import type { RESUME_FLAGS } from "../../command/shared-flags.ts";
import { readRun } from "../../engine/records/read-run.ts";
import type { Records } from "../../engine/records/records.ts";
import { waitingBehind } from "../../library/queue/queue-records.ts";
import { prepareResume } from "../../library/resume.ts";
import { count } from "../../system/text.ts";
import { divertConsole } from "../divert-console.ts";
import { findRun, hasBranch } from "../find-run.ts";
import { runInForeground } from "../foreground.ts";

export async function run(id: string | undefined, flags: OptionsOf<typeof RESUME_FLAGS>): Promise<number> {
  const records = await findRun(id, isWorthResuming);
  divertConsole(flags);
  const exitCode = await runInForeground(await prepareResume(records, flags), flags);
  const waiting = waitingBehind(records);
  if (waiting > 0)
    console.error(
      `\nIts queue left ${count(waiting, "issue")} waiting. The command that began the queue goes on with it.`,
    );
  return exitCode;
}

/** So that last night's `reflect` does not stand in for the work that was cut short before it. */
function isWorthResuming(records: Records): boolean {
  if (hasBranch(records)) return true;
  try {
    return readRun(records).state.ending?.status !== "done";
  } catch {
    // Chosen, so that the person hears what is wrong with its journal.
    return true;
  }
}
