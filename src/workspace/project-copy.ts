import { rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { PawlError } from "../system/errors.ts";
import { encodeNames } from "../system/file-names.ts";
import { isWithin } from "../system/files.ts";
import { git, gitList, resolveIn } from "./git.ts";
import type { Project } from "./project.ts";
import { stageAll } from "./staging.ts";

export async function resolveCommit({ root, gitDir }: Project, name: string, namedBy: string): Promise<string> {
  const commit = gitDir && (await resolveIn({ cwd: root }, `${name}^{commit}`));
  if (commit) return commit;
  const hint = "Run pawl in the repository that has it.";
  throw new PawlError("usage", `${namedBy} names the commit "${name}", which ${root} does not have.`, hint);
}

/** What a copy of the project must not hold: absolute paths, and every copy of the skill with this name. */
interface Omissions {
  paths: readonly string[];
  skillName: string;
}

/** Puts a commit's files in `folder`, as a new repository. The project's history would hold the skill and the answers. */
export async function copyProject(project: Project, commit: string, folder: string, omit: Omissions): Promise<void> {
  const env = { GIT_INDEX_FILE: join(dirname(folder), "index"), GIT_WORK_TREE: folder };
  const source = { cwd: project.root, env };
  await git(source, ["read-tree", "--reset", "-u", commit]);
  const installed = (await gitList({ cwd: project.root }, ["ls-tree", "-r", "-t", "-z", "--name-only", commit])).filter(
    (path) => `/${path}`.endsWith(`/skills/${omit.skillName}`),
  );
  const inside = omit.paths.filter((path) => isWithin(project.root, path)).map((path) => relative(project.root, path));
  for (const path of [...installed, ...inside].filter(Boolean))
    rmSync(encodeNames(join(folder, path)), { recursive: true, force: true });
  rmSync(env.GIT_INDEX_FILE);

  const copy = { cwd: folder };
  await git(copy, ["init", "--quiet", "--initial-branch=main"]);
  await stageAll(copy, ["--force"]);
  await git(copy, ["commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", "Start"]);
}
