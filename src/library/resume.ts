import type { LoopInput } from "../api.ts";
import type { Entry } from "../engine/events.ts";
import { skimJournal } from "../engine/records/read-journal.ts";
import { readRun } from "../engine/records/read-run.ts";
import type { Records } from "../engine/records/records.ts";
import { type RunState, stateOf } from "../engine/records/state.ts";
import { type ResumeRequest, resumeRun } from "../engine/resume.ts";
import type { Loop } from "../engine/run.ts";
import { requireSandboxForPullRequest } from "../engine/sandbox.ts";
import type { Footing } from "../workspace/pull-request.ts";
import { amend, type ResumeOptions } from "./amendment/amend.ts";
import type { Launch } from "./launch.ts";
import { loopOf } from "./loops.ts";
import { offering } from "./offer.ts";

/** What a queue brings to one of its runs. */
interface Turn extends Pick<ResumeRequest, "allowance"> {
  pr: Footing | null;
}

export async function prepareResume(
  records: Records,
  options: ResumeOptions,
  own?: Loop<LoopInput>,
  turn?: Turn,
): Promise<Launch> {
  const { project } = records;
  const [first] = skimJournal(records.journal);
  const { manifest } = first ? stateOf([first], records.run) : readRun(records).state;
  const loop = await loopOf(manifest, own);
  function wishesFor(state: RunState, entries: readonly Entry[]): ResumeRequest {
    const wishes = amend(project, state, entries, options);
    if (manifest.issue && (manifest.pr || turn?.pr)) requireSandboxForPullRequest(wishes.config);
    return { ...wishes, allowance: turn?.allowance };
  }
  return { project, start: (observer) => resumeRun(loop, records, wishesFor, offering(observer, turn?.pr)) };
}
