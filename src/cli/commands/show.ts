import { narrate } from "../../engine/narration.ts";
import { resultOf } from "../../engine/result.ts";
import { branchRemains } from "../../workspace/remains.ts";
import { findRun } from "../find-run.ts";
import { lookAt } from "../views/onlooker.ts";
import { formatLine } from "../views/style.ts";
import { summaryOf } from "../views/summary.ts";

export async function run(id: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const records = await findRun(id);
  const { state, entries, isDriven } = lookAt(records);
  const isCleaned = state.branch !== null && !(await branchRemains(records.project, state.branch.origin));
  // No next command may lead to a branch that has gone.
  const remaining = isCleaned ? { ...state, branch: null } : state;
  if (json) {
    console.log(JSON.stringify({ ...resultOf(state, isDriven), next: resultOf(remaining, isDriven).next }));
    return 0;
  }
  for (const line of entries.flatMap(narrate)) console.log(formatLine(line, process.stdout));
  console.log(summaryOf(remaining, process.stdout, { isDriven }));
  if (isCleaned) console.log("Its worktree and branch have been removed.");
  console.log(`Prompts, transcripts and check output: ${records.folder}`);
  return 0;
}
