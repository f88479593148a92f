import type { LoopInput } from "../api.ts";
import { skimJournal } from "../engine/records/read-journal.ts";
import { readRun } from "../engine/records/read-run.ts";
import type { Records } from "../engine/records/records.ts";
import { stateOf } from "../engine/records/state.ts";
import { resumeRun } from "../engine/resume.ts";
import type { Loop } from "../engine/run.ts";
import { amend, type ResumeOptions } from "./amendment/amend.ts";
import type { Launch } from "./launch.ts";
import { loopOf } from "./loops.ts";

export async function prepareResume(records: Records, options: ResumeOptions, own?: Loop<LoopInput>): Promise<Launch> {
  const { project } = records;
  const [first] = skimJournal(records.journal);
  const { manifest } = first ? stateOf([first], records.run) : readRun(records).state;
  const loop = await loopOf(manifest, own);
  return {
    project,
    start: (observer) =>
      resumeRun(loop, records, (state, entries) => amend(project, state, entries, options), observer),
  };
}
