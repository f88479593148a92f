import { PawlError } from "../system/errors.ts";
import { type GitPlace, tryGit } from "./git.ts";
import type { Project } from "./project.ts";
import type { Origin } from "./workspace.ts";

/** What git prints of a run's changes, given these options. */
export async function diffOfRun(project: Project, origin: Origin, commit: string, options: string[]): Promise<Buffer> {
  const args = ["diff-tree", "-r", "--find-renames", ...options, origin.base.commit, commit];
  const { code, stdout, stderr } = await tryGit(placeOf(project, origin), args);
  if (code === 0) return stdout;
  const hint = "git drops a run's commits some time after `pawl clean`.";
  throw new PawlError("surroundings", `The run's changes cannot be read: ${stderr.trim()}`, hint);
}

/** Whether a run's branch is still there. `pawl clean` removes it last, and leaves no word of that in the journal. */
export async function branchRemains(project: Project, origin: Origin): Promise<boolean> {
  const args = ["show-ref", "--verify", "--quiet", `refs/heads/${origin.branch}`];
  return (await tryGit(placeOf(project, origin), args)).code === 0;
}

/** For reading without the run's lock, which its `Workspace` needs. So the run may be at work. */
function placeOf({ root }: Project, { ownRepository }: Origin): GitPlace {
  return { cwd: root, env: ownRepository ? { GIT_DIR: ownRepository } : {} };
}
