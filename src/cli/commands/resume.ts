import { statSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../../config/load.ts";
import type { Records } from "../../engine/records.ts";
import { resumeRun } from "../../engine/resume.ts";
import { PawlError } from "../../system/errors.ts";
import { attend } from "../attend.ts";
import { findRun, hasBranch, readRun } from "../find-run.ts";
import { type LimitFlags, limitsGiven } from "../flags.ts";
import { LOOPS } from "../loops.ts";
import { rootedGlobs } from "../setting.ts";

export async function run(id: string | undefined, flags: LimitFlags & { unprotect?: string[] }): Promise<number> {
  const records = await findRun(id, isWorthResuming);
  const { project } = records;
  const { charter, ending, startedAt } = readRun(records).state;
  const loop = await LOOPS.get(charter.loop)?.loadLoop();
  if (!loop) throw new PawlError("usage", `This pawl has no loop "${charter.loop}".`);
  const edited = statSync(join(project.home, CONFIG_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (ending?.status !== "done" && edited > Date.parse(startedAt)) {
    console.error(`pawl: ${CONFIG_FILE} has been edited since this run began. Only a new run goes by the edit.`);
  }
  // From where the run began, so that the command it printed works wherever it is pasted.
  const folder = join(project.root, charter.origin?.subfolder ?? "");
  const amendments = { limits: limitsGiven(flags), unprotect: rootedGlobs(project, folder, flags.unprotect) };
  return attend((observer) => resumeRun(loop, records, amendments, observer), flags);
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
