import { describeDamage } from "../../engine/records/damage.ts";
import { markDiscarded } from "../../engine/records/discarded.ts";
import { driverOf } from "../../engine/records/lock.ts";
import { readManifest } from "../../engine/records/read-journal.ts";
import { readRun } from "../../engine/records/read-run.ts";
import { Records } from "../../engine/records/records.ts";
import { hasUnappliedWork } from "../../engine/records/state.ts";
import { cleanRun } from "../../engine/results/clean.ts";
import { clearRemote } from "../../engine/temporal/remote.ts";
import { interruptible } from "../../system/run-process.ts";
import { stopSignal } from "../../system/signals.ts";
import { count, printable } from "../../system/text.ts";
import { removeSpares } from "../../workspace/dependencies/spares.ts";
import { branchFinder } from "../../workspace/inspection.ts";
import { locateProject } from "../../workspace/project.ts";

const UNAPPLIED = "you have not applied it. --force deletes it.";
const CHECKED_OUT = "you have it checked out.";
const BY_HAND = "it holds changes made by hand. --force deletes it.";
const SET_ASIDE = "drafts, and work that was rolled back or cut short. --force deletes them.";
const DAMAGED = "So nothing of it was removed, which --force does.";
const COPIES = "your uncommitted files from before `pawl apply`, for `pawl apply --undo`.";

interface Cleaning {
  run: string;
  /** The refs that stay. */
  kept: string[];
  copies: string[];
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
    cleanings.push(await interruptible(stop, () => clean(records, { force, all })));
  }

  const spares = all && removeSpares(project.root) ? ["Removed the spare copies of the dependencies."] : [];
  const nothing = all ? "There is nothing to clean." : `Run ${chosen[0]?.run} has been cleaned already.`;
  if (json) console.log(JSON.stringify({ cleaned: cleanings.map(({ lines: _, ...rest }) => rest) }));
  else console.log([...cleanings.flatMap(({ lines }) => lines), ...spares].join("\n") || nothing);
  return 0;
}

async function clean(records: Records, { force, all }: Record<"force" | "all", boolean>): Promise<Cleaning> {
  const { run, project } = records;
  const { branch, manifest, damage } = readRun(records).state;
  if (damage && !force) {
    const { reason, hint } = describeDamage(run, damage);
    return { run, kept: branch ? [branch.origin.branch] : [], copies: [], lines: [reason, `  ${DAMAGED} ${hint}`] };
  }
  if (force && !branch && !hasRefs(records)) {
    await markDiscarded(records);
    return { run, kept: [], copies: [], lines: [`Run ${run} is discarded. It had no worktree, and its records stay.`] };
  }
  const wasOnRemote = await clearRemote(records, manifest.config);
  const hadBranch = branch && (await branchFinder(project)(branch.origin));
  const { kept, removedRefs, copies } =
    branch || !manifest.config.executor ? await cleanRun(records, { force }) : { kept: [], removedRefs: 0, copies: [] };

  const lines = wasOnRemote ? [`Removed what run ${run} had sent to the remote.`] : [];
  // What stays for good is not told again with every `--all`.
  if (branch && (hadBranch || removedRefs > 0 || (!all && kept.length > 0))) {
    const name = branch.origin.branch;
    const whyBranch = !force && hasUnappliedWork(branch) ? UNAPPLIED : CHECKED_OUT;
    const byHand = kept.filter((ref) => ref.includes("/leftovers/"));
    const others = kept.filter((ref) => ref !== name && !byHand.includes(ref)).length;
    lines.push(
      `Removed the worktree${kept.includes(name) ? "" : " and branch"} of run ${run}.`,
      ...(kept.includes(name) ? [`  Kept ${name}: ${whyBranch}`] : []),
      ...byHand.map((ref) => `  Kept ${ref}: ${BY_HAND}`),
      ...(others > 0 ? [`  Kept ${count(others, "ref")} under refs/pawl/${run}/: ${SET_ASIDE}`] : []),
      ...copies.map((folder) => `  Kept ${printable(folder)}: ${COPIES}`),
    );
  }
  return { run, kept, copies, lines };
}

/** Its branch, or those through which its steps went to workers. */
function hasRefs(records: Records): boolean {
  const manifest = readManifest(records.journal);
  return Boolean(manifest?.origin) || manifest?.config.executor?.type === "temporal";
}
