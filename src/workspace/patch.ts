import { PawlError } from "../system/errors.ts";
import { tryGit } from "./git.ts";
import type { Project } from "./project.ts";
import type { Origin } from "./workspace.ts";

/** What git prints of a run's changes, given these options. It needs no lock, so the run may be at work. */
export async function diffOfRun(project: Project, origin: Origin, commit: string, options: string[]): Promise<Buffer> {
  const place = { cwd: project.root, env: origin.ownRepository ? { GIT_DIR: origin.ownRepository } : {} };
  const args = ["diff-tree", "-r", "--find-renames", ...options, origin.base.commit, commit];
  const { code, stdout, stderr } = await tryGit(place, args);
  if (code === 0) return stdout;
  const hint = "git drops a run's commits some time after `pawl clean`.";
  throw new PawlError("surroundings", `The run's changes cannot be read: ${stderr.trim()}`, hint);
}
