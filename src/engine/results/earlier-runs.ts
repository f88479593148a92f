import { existsSync } from "node:fs";
import { ifReadable, PawlError } from "../../system/errors.ts";
import { mergeChanges } from "../../workspace/apply.ts";
import { personsBase } from "../../workspace/chain.ts";
import type { Entry } from "../events.ts";
import { readRun } from "../records/read-run.ts";
import { Records } from "../records/records.ts";
import { type Branch, type RunState, stateOf } from "../records/state.ts";
import { branchOf, type HeldRun, whileHolding } from "./locked-run.ts";

/** A run whose work, as far as `commit`, a later one began with. */
export interface EarlierRun {
  records: Records;
  state: RunState;
  entries: readonly Entry[];
  commit: string;
}

/** Oldest first, and only those whose records can still be read. */
export function earlierRunsOf({ records: { project }, branch }: HeldRun): EarlierRun[] {
  return (branch.origin.chain?.links ?? []).flatMap(({ run, commit }) => {
    const records = new Records(project, run);
    if (!existsSync(records.journal)) return [];
    return ifReadable(() => ({ records, ...readRun(records), commit })) ?? [];
  });
}

/**
 * The last commit of a run's chain whose work `tree` holds already. The files decide, since the person may have
 * discarded what they applied. Only where they have changed the same lines since is `wasTaken` asked.
 */
export async function lastHeldBy(
  held: HeldRun,
  tree: string,
  wasTaken: (earlier: EarlierRun) => Promise<boolean>,
): Promise<string> {
  const { history, origin } = held.workspace;
  const from = personsBase(origin).commit;
  const earlierRuns = earlierRunsOf(held);
  for (const { run, commit } of origin.chain?.links.toReversed() ?? []) {
    const { edits, conflicts } = await mergeChanges(history, { from, to: commit }, tree);
    const earlier = earlierRuns.find(({ records }) => records.run === run);
    if (conflicts.length > 0 ? earlier && (await wasTaken(earlier)) : edits.length === 0) return commit;
  }
  return from;
}

/** A run's apply is that of the earlier runs too, and so is its undoing. One that is at work meanwhile is not told. */
export async function tellEarlierRuns(held: HeldRun, now: Pick<Branch, "applied" | "branched">): Promise<void> {
  const by = held.records.run;
  for (const { records, commit } of earlierRunsOf(held)) {
    await whileHolding(records, async ({ entries, record }) => {
      const others = entries.filter((entry) => entry.type !== "applied-along" || entry.by !== by);
      const own = branchOf(stateOf(others, records.run));
      const along = (way: "applied" | "branched"): string | undefined =>
        now[way] === undefined || own[way] === own.checkpoint ? own[way] : commit;
      record({ type: "applied-along", by, applied: along("applied"), branched: along("branched") });
    }).catch((error: unknown) => {
      if (!(error instanceof PawlError)) throw error;
    });
  }
}
