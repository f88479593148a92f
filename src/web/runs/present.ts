import type { PastRun, Present } from "../../command/aftermath.ts";
import type { Records } from "../../engine/records/records.ts";
import type { RunState } from "../../engine/records/state.ts";
import { withoutRemovedBranch } from "../../engine/views/removed-branch.ts";
import { builtInOf } from "../../library/loops.ts";
import { savedBy } from "./files.ts";

interface SeenRun {
  records: Records;
  state: RunState;
  isDriven: boolean;
}

export function pastRunOf({ records, state: { manifest, ending }, isDriven }: SeenRun): PastRun {
  const saved: PastRun["saved"] = (name, schema) => savedBy(records, name, schema);
  return { id: records.run, input: manifest.input, isDriven, ending, saved };
}

/** A run with what has become of its work since: its branch may be gone, and the person may have decided things. */
export async function presentOf(run: SeenRun): Promise<{ state: RunState; saved: PastRun["saved"] }> {
  const past = pastRunOf(run);
  const state = await withoutRemovedBranch(run.records.project, run.state);
  const { ending, files = {} } = await changesTo(past, run);
  return {
    state: { ...state, ending: state.ending && { ...state.ending, ...ending } },
    saved: (name, schema) => (name in files ? (schema.safeParse(files[name]).data ?? null) : past.saved(name, schema)),
  };
}

async function changesTo(past: PastRun, { records, state }: SeenRun): Promise<Present> {
  const { aftermath } = (await builtInOf(state.manifest)?.loadAftermath?.()) ?? {};
  try {
    return aftermath?.presentOf?.(records.project, past) ?? {};
  } catch {
    // A file of the person's that cannot be read is named among what needs them, and must not hide the run.
    return {};
  }
}
