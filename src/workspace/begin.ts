import { PawlError } from "../system/errors.ts";
import { type GitPlace, tryGit } from "./git.ts";
import type { History } from "./history.ts";
import { findPlaces, repositoryOf } from "./places.ts";
import { type Project, pathInProject } from "./project.ts";
import { withPersonsFiles } from "./staging.ts";
import type { Inheritance, Origin } from "./workspace.ts";

/** Makes a run's branch, at the person's files as they are unless it inherits others. Changes nothing of theirs. */
export async function beginWorkspace(project: Project, run: string, inherited?: Inheritance): Promise<Origin> {
  const ownRepository = inherited?.ownRepository ?? (project.gitDir ? null : await repositoryOf(project));
  const { history, source, leftOut } = await findPlaces(project, run, ownRepository);
  const start = inherited ?? (await commitPersonsFiles(history, source));
  const branch = `pawl/${run}`;
  await history.setRef(`refs/heads/${branch}`, start.base.commit).catch(async (error: unknown) => {
    if (!(await history.resolve("refs/heads/pawl"))) throw error;
    const hint = "Rename it with `git branch -m pawl NAME`.";
    throw new PawlError("usage", `git cannot make ${branch} while you have a branch called pawl.`, hint);
  });
  return { branch, ...start, subfolder: pathInProject(project, project.cwd), ownRepository, leftOut };
}

async function commitPersonsFiles(history: History, source: GitPlace): Promise<Pick<Origin, "base" | "head">> {
  const tree = await withPersonsFiles(history, source, async (staged) => staged);
  const found = await tryGit(source, ["rev-parse", "HEAD^{commit}", "HEAD^{tree}"]);
  const [head, headTree] = found.code === 0 ? found.stdout.toString().split("\n") : [];
  const base =
    head && headTree === tree
      ? { commit: head, tree }
      : await history.commit(tree, head, "pawl: the uncommitted files that the run started from");
  return { base, head: head ?? null };
}
