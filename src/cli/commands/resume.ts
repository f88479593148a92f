import { statSync } from "node:fs";
import { join } from "node:path";
import type { OptionsOf } from "../../command/flags.ts";
import type { RESUME_FLAGS } from "../../command/shared-flags.ts";
import { CONFIG_FILE } from "../../config/load.ts";
import type { Records } from "../../engine/records/records.ts";
import { prepareResume } from "../../library/resume.ts";
import { divertConsole } from "../divert-console.ts";
import { findRun, hasBranch, readRun } from "../find-run.ts";
import { runInForeground } from "../foreground.ts";

export async function run(id: string | undefined, flags: OptionsOf<typeof RESUME_FLAGS>): Promise<number> {
  const records = await findRun(id, isWorthResuming);
  const { project } = records;
  const { ending, startedAt } = readRun(records).state;
  const edited = statSync(join(project.home, CONFIG_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (ending?.status !== "done" && edited > Date.parse(startedAt)) {
    console.error(
      `pawl: ${CONFIG_FILE} has been edited since this run began. Only a new run goes by the edit, unless it is to the sandbox's keys.`,
    );
  }
  divertConsole(flags);
  return runInForeground(await prepareResume(records, flags), flags);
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
