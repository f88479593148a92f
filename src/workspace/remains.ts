import { tryGit } from "./git.ts";
import type { Project } from "./project.ts";
import type { Origin } from "./workspace.ts";

/** Whether a run's branch is still there. `pawl clean` removes it last, and leaves no word of that in the journal. */
export async function branchRemains(project: Project, { branch, ownRepository }: Origin): Promise<boolean> {
  const place = { cwd: project.root, env: ownRepository ? { GIT_DIR: ownRepository } : {} };
  return (await tryGit(place, ["show-ref", "--verify", "--quiet", `refs/heads/${branch}`])).code === 0;
}
