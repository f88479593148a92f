import { join } from "node:path";
import type { LoopInput } from "../api.ts";
import type { OptionsOf } from "../command/flags.ts";
import { rootedGlobs } from "../command/rules.ts";
import type { RESUME_FLAGS } from "../command/shared-flags.ts";
import { skimJournal } from "../engine/records/read-journal.ts";
import type { Records } from "../engine/records/records.ts";
import { stateOf } from "../engine/records/state.ts";
import { resumeRun } from "../engine/resume.ts";
import type { Loop } from "../engine/run.ts";
import type { Launch } from "./launch.ts";
import { loopOf } from "./loops.ts";
import { limitsGiven } from "./options.ts";
import { openProject } from "./project.ts";

export async function prepareResume(
  records: Records,
  options: OptionsOf<typeof RESUME_FLAGS>,
  own?: Loop<LoopInput>,
): Promise<Launch> {
  const { project } = records;
  const [first] = skimJournal(records.journal);
  const { manifest } = stateOf(first ? [first] : [], records.run);
  const loop = await loopOf(manifest, own);
  // From where the run began, so that the command it printed works wherever it is pasted.
  const folder = join(project.root, manifest.origin?.subfolder ?? "");
  // A run has a copy of its config, so a pawl.yaml that is broken today is no reason to refuse it.
  const today = await openProject({ cwd: project.home }).catch(() => undefined);
  const sandbox = { ...today?.config, ...(options.sandbox === false && { sandbox: false }) };
  const unprotect = rootedGlobs(project, folder, options.unprotect);
  const amendments = { limits: limitsGiven(options), unprotect, sandbox };
  return { project, start: (observer) => resumeRun(loop, records, amendments, observer) };
}
