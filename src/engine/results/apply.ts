import { type Application, applyChanges } from "../../workspace/apply.ts";
import type { Range } from "../../workspace/history.ts";
import type { Journal } from "../records/journal.ts";
import type { Records } from "../records/records.ts";
import type { Branch } from "../records/state.ts";
import { whileHolding } from "./locked-run.ts";

/** Brings what a run has made since it was last applied into the person's files. */
export function applyRun(records: Records): Promise<Application> {
  return whileHolding(records, async (branch, workspace, journal) => {
    const application = await applyChanges(workspace, unappliedRange(branch));
    if (application.conflicts.length === 0) recordApplied(journal, branch);
    return application;
  });
}

/** A run that has been applied whole is applied whole again: the person may have undone it since. */
export function unappliedRange({ origin, checkpoint, applied }: Branch): Range {
  return { from: applied === undefined || applied === checkpoint ? origin.base.commit : applied, to: checkpoint };
}

export function recordApplied(journal: Journal, { checkpoint }: Branch, branch?: string): void {
  const workMs = journal.entries.at(-1)?.workMs ?? 0;
  const at = new Date().toISOString();
  journal.append({ type: "run-applied", commit: checkpoint, branch, at, workMs }, { sync: true });
}
