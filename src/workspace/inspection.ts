import { existsSync } from "node:fs";
import { PawlError } from "../system/errors.ts";
import { stateFolder } from "../system/files.ts";
import { personsBase } from "./chain.ts";
import { type GitPlace, tryGit } from "./git.ts";
import { History } from "./history.ts";
import type { Project } from "./project.ts";
import type { Origin } from "./workspace.ts";

/** What git prints of a run's changes, given these options. */
export async function diffOfRun(project: Project, origin: Origin, commit: string, options: string[]): Promise<Buffer> {
  const args = ["diff-tree", "-r", "--find-renames", ...options, personsBase(origin).commit, commit];
  const { code, stdout, stderr } = await tryGit(placeOf(project, origin), args);
  if (code === 0) return stdout;
  const hint = "git drops a run's commits some time after `pawl clean`.";
  throw new PawlError("surroundings", `The run's changes cannot be read: ${stderr.trim()}`, hint);
}

export type BranchFinder = (origin: Origin) => Promise<boolean>;

/**
 * Tells whether a run's branch is still there. `pawl clean` removes it last, and leaves no word of that in the journal.
 * A repository is asked once, however many runs it holds.
 */
export function branchFinder(project: Project): BranchFinder {
  const listings = new Map<Origin["ownRepository"], Promise<Set<string>>>();
  async function list(origin: Origin): Promise<Set<string>> {
    const args = ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/pawl"];
    return new Set(String((await tryGit(placeOf(project, origin), args)).stdout).split("\n"));
  }
  return async (origin) => {
    const listing = listings.get(origin.ownRepository) ?? list(origin);
    listings.set(origin.ownRepository, listing);
    return (await listing).has(origin.branch);
  };
}

/** For reading a run's commits. None if their repository is gone. */
export function historyOfRun(project: Project, { ownRepository }: Origin): History | undefined {
  const gitDir = ownRepository ?? project.gitDir;
  return gitDir && existsSync(gitDir) ? new History(gitDir, stateFolder()) : undefined;
}

/** For reading without the run's lock, which its `Workspace` needs. So the run may be at work. */
function placeOf({ root }: Project, { ownRepository }: Origin): GitPlace {
  return { cwd: root, env: ownRepository ? { GIT_DIR: ownRepository } : {} };
}
