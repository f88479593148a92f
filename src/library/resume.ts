import { join } from "node:path";
import type { z } from "zod";
import type { LoopInput } from "../api.ts";
import { skimJournal } from "../engine/records/read-journal.ts";
import type { Records } from "../engine/records/records.ts";
import { stateOf } from "../engine/records/state.ts";
import { resumeRun } from "../engine/resume.ts";
import type { Loop } from "../engine/run.ts";
import { loopOf } from "./loops.ts";
import { type Launch, limitOptions, limitsGiven, ruleOptions } from "./options.ts";
import { rootedGlobs } from "./project.ts";

export const resumeOptions = limitOptions.extend({ unprotect: ruleOptions.shape.unprotect });

export async function prepareResume(
  records: Records,
  options: z.output<typeof resumeOptions>,
  own?: Loop<LoopInput>,
): Promise<Launch> {
  const { project } = records;
  const [first] = skimJournal(records.journal);
  const { manifest } = stateOf(first ? [first] : [], records.run);
  const loop = await loopOf(manifest, own);
  // From where the run began, so that the command it printed works wherever it is pasted.
  const folder = join(project.root, manifest.origin?.subfolder ?? "");
  const amendments = { limits: limitsGiven(options), unprotect: rootedGlobs(project, folder, options.unprotect) };
  return (observer) => resumeRun(loop, records, amendments, observer);
}
