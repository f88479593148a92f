import { thisBuild } from "../system/build.ts";
import { beginWorkspace } from "../workspace/begin.ts";
import { knownSecrets } from "../workspace/known-secrets.ts";
import { describeLeftOut } from "../workspace/left-out.ts";
import type { Origin } from "../workspace/workspace.ts";
import { drive, type Observer } from "./drive.ts";
import { Halt } from "./halt.ts";
import { manifestOf, type NewRun } from "./manifest.ts";
import { outsideSteps } from "./outside-steps.ts";
import { Journal } from "./records/journal.ts";
import { Lock } from "./records/lock.ts";
import { maskedEntry } from "./records/originals.ts";
import { JOURNAL_VERSION } from "./records/read-journal.ts";
import { Recorder } from "./records/recorder.ts";
import { Records } from "./records/records.ts";
import type { RunState } from "./records/state.ts";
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

  const lock = await Lock.take(records);
  try {
    const bounds = { lock, signal: observer.signal, leftMs: manifest.limits.maxTime };
    const begin = async (): Promise<Origin | null> =>
      loop.needsWorkspace === false ? null : beginWorkspace(project, run, request.inherited);
    const origin = await outsideSteps("reading your files", bounds, begin).catch((error: unknown) => {
      if (!(error instanceof Halt)) throw error;
      // With no commit to start from, all that is left of the run is to say so.
      loop = { ...loop, run: async () => error.outcome };
      return null;
    });
    const secrets = await knownSecrets(project, manifest.config);
    const at = new Date().toISOString();
    const versions = { version: JOURNAL_VERSION, pawl: thisBuild() };
    const first = maskedEntry({ type: "run-started", ...versions, run, ...manifest, origin, at, workMs: 0 }, secrets);
    const journal = new Journal(records.journal, records.backup);
    journal.append(first, { sync: true });
    records.backup.start();
    const recorder = new Recorder(records, journal, lock, secrets, observer.onEntry);
    observer.onEntry(first, recorder.shown);
    const leftOut = origin && (await describeLeftOut(project, origin, manifest.config.copy));
    if (leftOut) recorder.warn(leftOut);
    await drive(loop, recorder, observer);
    return (await observer.onEnded?.(recorder.shown, records, lock)) ?? recorder.shown;
  } finally {
    lock.release();
  }
}
