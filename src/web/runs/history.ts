import { tryGit } from "../../workspace/git.ts";
import type { History } from "../../workspace/history.ts";
import { historyOfRun } from "../../workspace/inspection.ts";
import type { OpenRun } from "./cache.ts";

/** For reading only. To open the run's workspace would take its lock. */
export function historyOf({ records, state: { branch } }: OpenRun): History | undefined {
  return branch ? historyOfRun(records.project, branch.origin) : undefined;
}

/** What the run's branch has gained. None once git has dropped it. */
export async function commitsOnBranch(run: OpenRun): Promise<Set<string>> {
  const [history, { branch }] = [historyOf(run), run.state];
  if (!history || !branch) return new Set();
  const { stdout } = await tryGit(history.place, ["rev-list", `${branch.origin.base.commit}..${branch.checkpoint}`]);
  return new Set(String(stdout).split("\n"));
}
