import { basename } from "node:path";
import { writeAtomically } from "../system/atomic.ts";
import { diskTrouble } from "../system/disk.ts";
import { hasCode, messageOf, PawlError } from "../system/errors.ts";
import { describeDenial } from "../system/sandbox/denials.ts";
import type { Outcome } from "./events.ts";
import { Halt } from "./halt.ts";
import type { Recorder } from "./records/recorder.ts";
import type { Records } from "./records/records.ts";
import type { Run } from "./run.ts";
import { UnawaitedError } from "./unawaited.ts";
import { reportOf } from "./views/report.ts";

const MAX_DENIALS_IN_HINT = 3;

/** Writes the report, and the journal's entry that ends the run. */
export function finish(recorder: Recorder, { fields, highlights, details }: Run, outcome: Outcome): void {
  const { records, state } = recorder;
  const denials = outcome.status === "done" ? [] : state.denials.slice(-MAX_DENIALS_IN_HINT).map(describeDenial);
  const hint = [outcome.hint ?? [], denials].flat().join("\n") || undefined;
  if (outcome.status === "done") recordLateWin(recorder);
  const ending = { ...outcome, hint, fields, highlights };
  // The report comes first: after a kill between the two, a finished run would never be driven again to write it.
  records.create();
  const report = reportOf({ ...recorder.shown, ending }, recorder.entries, details);
  writeAtomically(records.report, recorder.secrets.mask(report));
  records.backup.update(basename(records.report));
  recorder.record({ type: "run-finished", ...ending });
  if (!state.branch && (ending.status === "done" || ending.isFinal)) records.backup.remove();
}

/** The best builder of a round may be verified only afterwards, as when a limit or new rules came between. */
function recordLateWin(recorder: Recorder): void {
  const { builders: all, branch } = recorder.state;
  const kept = all.findLast(({ fate, commit }) => fate === "kept" && commit === branch?.checkpoint);
  if (!kept) return;
  const { round } = kept;
  const won = { ...kept, fate: "won", reason: "Its work was verified after its round." } as const;
  const builders = all.filter((one) => one.round === round).map((one) => (one === kept ? won : one));
  recorder.record({ type: "builders", key: `round/${round}/won`, round, builders });
}

/** How a run ends whose loop has thrown. */
export function outcomeOf(error: unknown, stop: AbortSignal, records: Records): Outcome {
  if (stop.aborted) return { status: "stopped", reason: "The run was told to stop.", resumeWith: [] };
  if (error instanceof Halt) return error.outcome;
  const cause = diskTrouble(records.foldersWritten) ?? error;
  const hasHint = cause instanceof PawlError || cause instanceof UnawaitedError;
  const hint = hasHint ? cause.hint : hasCode(cause, "ENOSPC") ? "Free some disk space." : undefined;
  return { status: "failed", reason: messageOf(cause), hint, resumeWith: [] };
}
