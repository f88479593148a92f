import { applyRun } from "../../engine/afterwards.ts";
import type { Branch } from "../../engine/state.ts";
import { count, oneLine, shellWord } from "../../system/text.ts";
import { findRun, hasBranch, readRun } from "../find-run.ts";

export async function run(id: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const records = await findRun(id, hasBranch);
  const { changed, conflicts } = await applyRun(records);
  const { branch, ending } = readRun(records).state;
  const list = (paths: string[]): string => paths.map((path) => `  ${oneLine(path, 500)}`).join("\n");

  if (json) console.log(JSON.stringify({ run: records.run, changed, conflicts }));
  else if (conflicts.length > 0 && branch) {
    console.error(`Nothing was applied. Your own changes conflict with the run's in:\n${list(conflicts)}`);
    console.error(`Your files are as they were. Undo your changes there and apply again, or ${byHand(branch)}`);
  } else if (branch && branch.checkpoint === branch.origin.base.commit) {
    console.log(`Run ${records.run} has kept no change, so there is nothing to apply.`);
    if (id === undefined) console.log("`pawl runs` shows which runs have changes, and `pawl apply RUN` takes them.");
  } else if (changed.length === 0) console.log(`Your files already hold all that run ${records.run} changed.`);
  else {
    console.log(`Changed ${count(changed.length, "file")}, uncommitted:\n${list(changed)}`);
    if (ending?.status !== "done") console.log("The run was not done: this is its best checkpoint.");
    console.log(`\`pawl clean ${records.run}\` removes its worktree and branch.`);
  }
  return conflicts.length > 0 ? 1 : 0;
}

function byHand({ origin: { base, head, branch, ownRepository }, checkpoint, applied }: Branch): string {
  const from = applied === undefined || applied === checkpoint ? base.commit : applied;
  const range = `${from.slice(0, 10)}..${checkpoint.slice(0, 10)}`;
  if (ownRepository) return `take the run's by hand from:\n  git --git-dir ${shellWord(ownRepository)} diff ${range}`;
  // A merge would also bring what was uncommitted when the run began, and what has been applied since.
  return `commit them and resolve the conflict in git:\n  git ${from === head ? `merge ${branch}` : `cherry-pick ${range}`}`;
}
