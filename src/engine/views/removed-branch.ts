import { branchFinder } from "../../workspace/inspection.ts";
import type { Project } from "../../workspace/project.ts";
import type { RunState } from "../records/state.ts";

/** The run without its branch if that has gone, so that no next command leads there. */
export async function withoutRemovedBranch(
  project: Project,
  state: RunState,
  findsBranch = branchFinder(project),
): Promise<RunState> {
  const isGone = state.branch !== null && !(await findsBranch(state.branch.origin));
  return isGone ? { ...state, branch: null } : state;
}
