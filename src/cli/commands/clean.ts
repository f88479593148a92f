import { cleanRun } from "../../engine/afterwards.ts";
import { readJournal } from "../../engine/journal.ts";
import { driverOf } from "../../engine/lock.ts";
import { Records } from "../../engine/records.ts";
import { hasUnappliedWork } from "../../engine/state.ts";
import { clearRemote } from "../../engine/temporal/remote.ts";
import { branchRemains } from "../../workspace/inspection.ts";
import { locateProject } from "../../workspace/project.ts";
import { readRun } from "../find-run.ts";

const UNAPPLIED = "you have not applied it. --force deletes it.";
const BY_HAND = "it holds changes made by hand. --force deletes it.";

export async function run(id: string | undefined, { all = false, force = false, json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  const isIdle = (records: Records): boolean => leavesRefs(records) && !driverOf(records);
  const chosen = all ? Records.all(project).filter(isIdle) : [Records.find(project, id, leavesRefs)];
  const cleaned: { run: string; kept: string[] }[] = [];
  const lines: string[] = [];
  for (const records of chosen) {
    const { run } = records;
    const { branch, charter } = readRun(records).state;
    const wasOnRemote = await clearRemote(records, charter.config);
    if (wasOnRemote) lines.push(`Removed what run ${run} had sent to the remote.`);
    const hadBranch = branch && (await branchRemains(project, branch.origin));
    const kept = branch || !charter.config.executor ? await cleanRun(records, { force }) : [];
    cleaned.push({ run, kept });
    if (!branch || (!hadBranch && kept.length === 0)) continue;
    lines.push(`Removed the worktree${kept.length === 0 ? " and branch" : ""} of run ${run}.`);
    const whyBranch = !force && hasUnappliedWork(branch) ? UNAPPLIED : "you have it checked out.";
    lines.push(...kept.map((ref) => `  Kept ${ref}: ${ref === branch.origin.branch ? whyBranch : BY_HAND}`));
  }
  const nothing = all ? "There is nothing to clean." : `Run ${chosen[0]?.run} has been cleaned already.`;
  console.log(json ? JSON.stringify({ cleaned }) : lines.join("\n") || nothing);
  return 0;
}

function leavesRefs(records: Records): boolean {
  const [first] = readJournal(records.journal).entries;
  return first?.type === "run-started" && (first.origin !== null || first.config.executor?.type === "temporal");
}
