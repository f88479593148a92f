import { join } from "node:path";
import { resumeRun } from "../../engine/resume.ts";
import { PawlError } from "../../system/errors.ts";
import { attend } from "../attend.ts";
import { findRun, readRun } from "../find-run.ts";
import { type LimitFlags, limitsGiven } from "../flags.ts";
import { LOOPS } from "../loops.ts";
import { rootedGlobs } from "../setting.ts";

export async function run(id: string | undefined, flags: LimitFlags & { unprotect?: string[] }): Promise<number> {
  const records = await findRun(id);
  const { project } = records;
  const { charter } = readRun(records).state;
  const loop = await LOOPS.get(charter.loop)?.loadLoop();
  if (!loop) throw new PawlError("usage", `This pawl has no loop "${charter.loop}".`);
  // From where the run began, so that the command it printed works wherever it is pasted.
  const folder = join(project.root, charter.origin?.subfolder ?? "");
  const amendments = { limits: limitsGiven(flags), unprotect: rootedGlobs(project, folder, flags.unprotect) };
  return attend((observer) => resumeRun(loop, records, amendments, observer), flags);
}
