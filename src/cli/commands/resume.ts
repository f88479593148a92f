import { join } from "node:path";
import { resumeRun } from "../../engine/resume.ts";
import { attend } from "../attend.ts";
import { findRun, readRun } from "../find-run.ts";
import { type LimitFlags, limitsGiven } from "../flags.ts";
import { LOOPS } from "../loops.ts";
import { rootedGlobs } from "../setting.ts";

export async function run(id: string | undefined, flags: LimitFlags & { unprotect?: string[] }): Promise<number> {
  const records = await findRun(id);
  const { project } = records;
  // From where the run began, so that the command it printed works wherever it is pasted.
  const folder = join(project.root, readRun(records).state.charter.origin?.subfolder ?? "");
  const amendments = { limits: limitsGiven(flags), unprotect: rootedGlobs(project, folder, flags.unprotect) };
  return attend((observer) => resumeRun(LOOPS, records, amendments, observer), flags);
}
