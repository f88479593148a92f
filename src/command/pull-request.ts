import { PawlError } from "../system/errors.ts";
import { Secrets } from "../system/redact.ts";
import { count } from "../system/text.ts";
import { personsHead } from "../workspace/commits.ts";
import { git } from "../workspace/git.ts";
import { findRepository } from "../workspace/github/issues.ts";
import { currentBranch, requireIdentity } from "../workspace/person.ts";
import {
  type Destination,
  describeUnpushed,
  type Footing,
  findDestination,
  lastPushed,
  unpushedCommits,
} from "../workspace/pull-request.ts";
import type { Inheritance } from "../workspace/workspace.ts";
import type { RunPlan } from "./request.ts";

type PlannedProject = RunPlan<unknown>["project"];

/** Where the person stands as they ask for `--pr`. */
interface Base {
  destination: Destination;
  repository: string;
  footing: Footing;
}

/** Finds now, before anything is paid for, what would keep a pull request from being opened. */
export async function findBase({ root, gitDir }: PlannedProject): Promise<Base> {
  const commit = gitDir && (await personsHead(root));
  if (!commit) {
    throw new PawlError("usage", "--pr needs a commit to build on.", "Commit and push the project, or drop --pr.");
  }
  const branch = (await currentBranch(root)) ?? "";
  const destination = await findDestination(root, branch);
  await requireIdentity(root);
  return { destination, repository: await findRepository(root, destination.repository), footing: { commit, branch } };
}

/** The person's own objective builds on their own commits, which they hear of while they are still there. */
export async function warnOfUnpushed({ destination, footing }: Base): Promise<string[]> {
  const unpushed = Secrets.ofEnvironment().maskData(await unpushedCommits(destination, footing.commit));
  return unpushed.length > 0 ? [describeUnpushed(destination, unpushed)] : [];
}

/** An issue has nothing to do with the person's work in hand, so its run starts from what they have pushed. */
export async function startOfIssues(
  project: PlannedProject,
  { destination, footing }: Base,
): Promise<{ footing: Footing; inherited: Inheritance | undefined; warnings: string[] }> {
  const { root: cwd, remote } = destination;
  const commit = await lastPushed(destination, footing.commit);
  if (!commit) {
    const hint = `Push your branch, or \`git fetch ${remote.name}\` if it is there already.`;
    throw new PawlError("usage", `${remote.name} has none of your commits for a pull request to build on.`, hint);
  }
  const pushed = { ...footing, commit };
  if (project.earlier) return { footing: pushed, inherited: undefined, warnings: [] };

  const tree = await git({ cwd }, ["rev-parse", `${commit}^{tree}`]);
  const commits = Number(await git({ cwd }, ["rev-list", "--count", `${commit}..${footing.commit}`]));
  const leftOut = [
    commits > 0 && count(commits, "later commit"),
    (await git({ cwd }, ["--no-optional-locks", "status", "--porcelain"])) !== "" && "uncommitted changes",
  ].filter((part) => typeof part === "string");
  const warning = `The work starts from ${commit.slice(0, 7)}, which is pushed, without your ${leftOut.join(" and ")}.`;
  return {
    footing: pushed,
    inherited: { base: { commit, tree }, head: commit, ownRepository: null },
    warnings: leftOut.length > 0 ? [warning] : [],
  };
}
