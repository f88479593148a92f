import { beginWorkspace } from "../workspace/workspace.ts";
import { drive, type Observer } from "./drive.ts";
import type { Entry } from "./events.ts";
import { manifestOf, type NewRun } from "./manifest.ts";
import { Journal } from "./records/journal.ts";
import { Lock } from "./records/lock.ts";
import { JOURNAL_VERSION } from "./records/read-journal.ts";
import { Recorder } from "./records/recorder.ts";
import { Records } from "./records/records.ts";
import { type RunState, stateOf } from "./records/state.ts";
import type { Loop } from "./run.ts";

/** Drives a new run to its end. Whatever can be known to be wrong beforehand is refused with nothing written. */
export async function startRun<Input>(
  loop: Loop<Input>,
  request: NewRun<Input>,
  observer: Observer,
): Promise<RunState> {
  const { project } = request;
  const manifest = manifestOf(loop, request);
  const records = Records.forNewRun(project, request.recordsFolder);
  const { run } = records;
  records.create();
  const origin = loop.needsWorkspace === false ? null : await beginWorkspace(project, run);

  const lock = await Lock.take(records);
  try {
    const at = new Date().toISOString();
    const first: Entry = { type: "run-started", version: JOURNAL_VERSION, run, ...manifest, origin, at, workMs: 0 };
    const journal = new Journal(records.journal);
    journal.append(first, { sync: true });
    const state = stateOf([first], run);
    observer.onEntry(first, state);
    await drive(loop, new Recorder(records, journal, lock, state, observer.onEntry), [], observer);
    return state;
  } finally {
    lock.release();
  }
}
