import { driverOf } from "../../engine/records/lock.ts";
import { readManifest } from "../../engine/records/read-journal.ts";
import { Records } from "../../engine/records/records.ts";
import { hasUnappliedWork } from "../../engine/records/state.ts";
import { cleanRun } from "../../engine/results/clean.ts";
import { clearRemote } from "../../engine/temporal/remote.ts";
import { interruptible } from "../../system/run-process.ts";
import { stopSignal } from "../../system/signals.ts";
import { branchFinder } from "../../workspace/inspection.ts";
import { locateProject } from "../../workspace/project.ts";
import { readRun } from "../find-run.ts";

const UNAPPLIED = "you have not applied it. --force deletes it.";
const CHECKED_OUT = "you have it checked out.";
const BY_HAND = "it holds changes made by hand. --force deletes it.";

interface Cleaning {
  run: string;
  /** The refs that stay. */
  kept: string[];
  /** What to tell the person. */
  lines: string[];
}

export async function run(id: string | undefined, { all = false, force = false, json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  const chosen = all
    ? Records.all(project).filter((records) => hasRefs(records) && !driverOf(records))
    : [Records.find(project, id, hasRefs)];
  const cleanings: Cleaning[] = [];
  const stop = stopSignal();
  for (const records of chosen) {
    stop.throwIfAborted();
    cleanings.push(await interruptible(stop, () => clean(records, force)));
  }

  const nothing = all ? "There is nothing to clean." : `Run ${chosen[0]?.run} has been cleaned already.`;
  if (json) console.log(JSON.stringify({ cleaned: cleanings.map(({ run, kept }) => ({ run, kept })) }));
  else console.log(cleanings.flatMap(({ lines }) => lines).join("\n") || nothing);
  return 0;
}

async function clean(records: Records, force: boolean): Promise<Cleaning> {
  const { run, project } = records;
  const { branch, manifest } = readRun(records).state;
  const wasOnRemote = await clearRemote(records, manifest.config);
  const hadBranch = branch && (await branchFinder(project)(branch.origin));
  const kept = branch || !manifest.config.executor ? await cleanRun(records, { force }) : [];

  const lines = wasOnRemote ? [`Removed what run ${run} had sent to the remote.`] : [];
  if (branch && (hadBranch || kept.length > 0)) {
    const whyBranch = !force && hasUnappliedWork(branch) ? UNAPPLIED : CHECKED_OUT;
    lines.push(
      `Removed the worktree${kept.length === 0 ? " and branch" : ""} of run ${run}.`,
      ...kept.map((ref) => `  Kept ${ref}: ${ref === branch.origin.branch ? whyBranch : BY_HAND}`),
    );
  }
  return { run, kept, lines };
}

/** Its branch, or those through which its steps went to workers. */
function hasRefs(records: Records): boolean {
  const manifest = readManifest(records.journal);
  return Boolean(manifest?.origin) || manifest?.config.executor?.type === "temporal";
}
