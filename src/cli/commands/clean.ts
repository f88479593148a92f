import { cleanRun } from "../../engine/afterwards.ts";
import { driverOf } from "../../engine/lock.ts";
import { Records } from "../../engine/records.ts";
import { locateProject } from "../../workspace/project.ts";

export async function run(id: string | undefined, { all = false, force = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  const runs = all ? Records.all(project).filter((records) => !driverOf(records)) : [Records.find(project, id)];
  if (runs.length === 0) console.log("There is nothing to clean.");
  for (const records of runs) {
    const kept = await cleanRun(records, { force });
    if (kept.length === 0) console.log(`Removed the worktree and branch of run ${records.run}.`);
    else
      console.log(
        `Removed the worktree of run ${records.run}. Kept ${kept.join(" and ")}, with work that is not applied or is checked out; --force deletes unapplied work.`,
      );
  }
  return 0;
}
