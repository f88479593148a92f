import { applyRun } from "../../engine/afterwards.ts";
import { count, oneLine } from "../../system/text.ts";
import { findRun, hasBranch, readRun } from "../find-run.ts";

export async function run(id: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const records = await findRun(id, hasBranch);
  const { changed, conflicts } = await applyRun(records);
  const { charter, ending } = readRun(records).state;
  const list = (paths: string[]): string => paths.map((path) => `  ${oneLine(path, 500)}`).join("\n");

  if (json) console.log(JSON.stringify({ run: records.run, changed, conflicts }));
  else if (conflicts.length > 0) {
    console.error(`Nothing was applied. Your own changes conflict with the run's in:\n${list(conflicts)}`);
    console.error(`Your files are as they were, and the run's work is on the branch ${charter.origin?.branch}.`);
    console.error("Undo your changes there and apply again, or commit them and merge that branch.");
  } else if (changed.length === 0) console.log(`Your files already hold all that run ${records.run} changed.`);
  else {
    console.log(`Changed ${count(changed.length, "file")}, uncommitted:\n${list(changed)}`);
    if (ending?.status !== "done") console.log("The run was not done: this is its best checkpoint.");
    console.log(`\`pawl clean ${records.run}\` removes its worktree and branch.`);
  }
  return conflicts.length > 0 ? 1 : 0;
}
