import type { Branch, RunState } from "../../engine/records/state.ts";
import { applyRun, unappliedRange } from "../../engine/results/apply.ts";
import { branchOf } from "../../engine/results/locked-run.ts";
import { type PublishOptions, type PublishResult, publishRun } from "../../engine/results/publish.ts";
import { PawlError } from "../../system/errors.ts";
import { interruptible } from "../../system/run-process.ts";
import { shellWord } from "../../system/shell.ts";
import { stopSignal } from "../../system/signals.ts";
import { count, oneLine } from "../../system/text.ts";
import { findRun, hasBranch, readRun } from "../find-run.ts";

const RUN_ID = /^\d{8}-\d{6}-\w{5}$/;

export async function run(
  id: string | undefined,
  { json, ...wishes }: PublishOptions & { json?: boolean },
): Promise<number> {
  // In `pawl apply --branch RUN`, the word is the run's id and no name.
  if (id === undefined && typeof wishes.branch === "string" && RUN_ID.test(wishes.branch)) {
    return run(wishes.branch, { ...wishes, branch: true, json });
  }
  if (wishes.message?.trim() === "") throw new PawlError("usage", "--message must not be empty.");
  const records = await findRun(id, hasBranch);
  const commits = wishes.squash || wishes.pr || wishes.branch !== undefined;
  const result: PublishResult = await interruptible(stopSignal(), () =>
    commits ? publishRun(records, wishes) : applyRun(records),
  );
  const { state } = readRun(records);
  const branch = branchOf(state);

  if (json) console.log(JSON.stringify({ run: records.run, ...result }));
  else if (result.conflicts.length > 0) console.error(describeConflict(result, branch));
  else if (branch.checkpoint === branch.origin.base.commit) {
    console.log(`Run ${records.run} has kept no change, so there is nothing to apply.`);
    if (id === undefined) console.log("`pawl runs` shows which runs have changes, and `pawl apply RUN` takes them.");
  } else if (result.changed.length === 0) {
    console.log(`Your ${commits ? "commits" : "files"} already hold all that run ${records.run} changed.`);
    if (wishes.branch || wishes.pr)
      console.log("So no branch was made. `gh pr create` opens a pull request for yours.");
  } else console.log(describeSuccess(result, state));
  return result.conflicts.length > 0 ? 1 : 0;
}

function describeSuccess(
  { changed, commit, commits = 1, branch, pullRequest }: PublishResult,
  state: RunState,
): string {
  const ofBranch = `in ${count(commits, "commit")} on the new branch ${branch}`;
  const where = commit ? (branch ? ofBranch : `in commit ${commit.slice(0, 7)}`) : "uncommitted";
  const lines = [
    `Changed ${count(changed.length, "file")}, ${where}:\n${list(changed)}`,
    state.ending?.status !== "done" && "The run was not done: this is its best checkpoint.",
    branch && `Your files are as they were. \`git switch ${shellWord(branch)}\` goes there.`,
    pullRequest && `Opened ${oneLine(pullRequest, 500)}`,
    !branch && `\`pawl clean ${state.manifest.run}\` removes its worktree and branch.`,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeConflict({ conflicts, uncommitted = [] }: PublishResult, branch: Branch): string {
  if (uncommitted.length > 0) {
    return `Nothing was committed. The run's changes build on work of yours that is not committed, in:\n${list(uncommitted)}
Commit that work and apply again. \`pawl apply\` alone brings the changes into your files.`;
  }
  return `Nothing was applied. Your own changes conflict with the run's in:\n${list(conflicts)}
Your files are as they were. Undo your changes there and apply again, or ${byHand(branch)}`;
}

function byHand(work: Branch): string {
  const { head, branch, ownRepository } = work.origin;
  const { from, to } = unappliedRange(work);
  const range = `${from.slice(0, 10)}..${to.slice(0, 10)}`;
  if (ownRepository) return `take the run's by hand from:\n  git --git-dir ${shellWord(ownRepository)} diff ${range}`;
  // A merge would also bring what was uncommitted when the run began, and what has been applied since.
  return `commit them and resolve the conflict in git:\n  git ${from === head ? `merge ${branch}` : `cherry-pick ${range}`}`;
}

function list(paths: string[]): string {
  return paths.map((path) => `  ${oneLine(path, 500)}`).join("\n");
}
