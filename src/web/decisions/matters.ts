import type { Matter } from "../../command/aftermath.ts";
import type { LoopCommand } from "../../command/declaration.ts";
import { Records } from "../../engine/records/records.ts";
import { changesOf } from "../../engine/views/live-state.ts";
import { builtInOf } from "../../library/loops.ts";
import { LOOPS } from "../../loops/catalog.ts";
import { messageOf, PawlError } from "../../system/errors.ts";
import { branchFinder } from "../../workspace/inspection.ts";
import type { Project } from "../../workspace/project.ts";
import type { ListedRun, RunCache } from "../runs/cache.ts";
import { pastRunOf } from "../runs/present.ts";
import { matterOfRun, needsPerson } from "./of-run.ts";

/** Questions come first, then what is ready to take. Whatever else has gone wrong comes last. */
const ORDER = ["blocked", "held", "done", "saved"];

/** What needs the person, in all of the project. */
export async function waitingMatters(cache: RunCache): Promise<Matter[]> {
  const runs = await readableRuns(cache);
  const findsBranch = branchFinder(cache.project);
  const matters = await leftByLoops(cache.project, runs);
  const [jobs, continued] = [new Set<string>(), new Set<string>()];
  for (const run of runs) {
    const { manifest, branch, damage } = run.state;
    const job = `${manifest.loop} ${manifest.objective}`;
    // A later run has taken its place: one that began with its work, or one for the same job where it has made none.
    const isOutdone = changesOf(run.state) === "none" ? jobs.has(job) : continued.has(`${branch?.checkpoint}`);
    jobs.add(job);
    if ((isOutdone && !damage) || !needsPerson(run, true) || (branch && !(await findsBranch(branch.origin)))) continue;
    for (const { commit } of branch?.origin.chain?.links ?? []) continued.add(commit);
    matters.push(matterOfRun(run, branch !== null, await cache.push.get()));
  }
  const rank = ({ state }: Matter): number => (ORDER.includes(state) ? ORDER.indexOf(state) : ORDER.length);
  return matters.filter(({ isWaiting }) => isWaiting).sort((one, other) => rank(one) - rank(other));
}

/** The run itself, and then whatever its loop has left of it. */
async function mattersOfRun(cache: RunCache, run: ListedRun): Promise<Matter[]> {
  const { records, state } = run;
  const hasBranch = state.branch !== null && (await branchFinder(records.project)(state.branch.origin));
  const loop = builtInOf(state.manifest);
  const left = loop ? await leftBy(loop, records.project, [run]) : [];
  return [matterOfRun(run, hasBranch, await cache.push.get()), ...left.filter((matter) => matter.run === records.run)];
}

/** Those of one run, or else those that came of none. */
export async function mattersFrom(cache: RunCache, run: string | undefined): Promise<Matter[]> {
  return run === undefined
    ? leftByLoops(cache.project, [])
    : mattersOfRun(cache, await cache.listed(cache.recordsOf(run)));
}

async function leftByLoops(project: Project, runs: ListedRun[]): Promise<Matter[]> {
  const own = (loop: LoopCommand): ListedRun[] => runs.filter(({ state }) => builtInOf(state.manifest) === loop);
  return (await Promise.all(LOOPS.map((loop) => leftBy(loop, project, own(loop))))).flat();
}

/** One file that cannot be read does not hide what else waits. */
async function leftBy({ name, loadAftermath }: LoopCommand, project: Project, runs: ListedRun[]): Promise<Matter[]> {
  try {
    return (await loadAftermath?.())?.aftermath.mattersOf(project, runs.map(pastRunOf)) ?? [];
  } catch (error) {
    const facts: Matter["facts"] = [["Advice", (error instanceof PawlError && error.hint) || ""]];
    return [
      { kind: name, state: "unreadable", subject: messageOf(error), facts, isWaiting: true, route: "", decisions: [] },
    ];
  }
}

/** Newest first. The list of runs names the others. */
async function readableRuns(cache: RunCache): Promise<ListedRun[]> {
  const runs: ListedRun[] = [];
  for (const records of Records.all(cache.project).toReversed()) {
    const run = await cache.listed(records).catch(() => undefined);
    if (run) runs.push(run);
  }
  return runs;
}
