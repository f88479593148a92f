import { cleanRun } from "../../engine/afterwards.ts";
import { driverOf } from "../../engine/lock.ts";
import { Records } from "../../engine/records.ts";
import { locateProject } from "../../workspace/project.ts";
import { hasBranch } from "../find-run.ts";

export async function run(id: string | undefined, { all = false, force = false, json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  const isIdle = (records: Records): boolean => hasBranch(records) && !driverOf(records);
  const chosen = all ? Records.all(project).filter(isIdle) : [Records.find(project, id, hasBranch)];
  const cleaned: { run: string; kept: string[] }[] = [];
  for (const records of chosen) cleaned.push({ run: records.run, kept: await cleanRun(records, { force }) });
  console.log(json ? JSON.stringify({ cleaned }) : cleaned.map(describe).join("\n") || "There is nothing to clean.");
  return 0;
}

function describe({ run, kept }: { run: string; kept: string[] }): string {
  if (kept.length === 0) return `Removed the worktree and branch of run ${run}.`;
  const why = "which you have not applied, or have checked out. --force deletes unapplied work.";
  return `Removed the worktree of run ${run}. Kept ${kept.join(" and ")}, ${why}`;
}
