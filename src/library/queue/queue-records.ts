import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { driverOf } from "../../engine/records/lock.ts";
import { Records } from "../../engine/records/records.ts";
import type { IssueResult, Result } from "../../engine/views/result.ts";
import { listFolder } from "../../system/files.ts";
import { parseJson } from "../../system/text.ts";
import type { Project } from "../../workspace/project.ts";

/** A queue's result, or how it stands so far. */
export interface QueueResult extends Omit<Result, "status"> {
  status: Result["status"] | "running" | "interrupted";
  issues: IssueResult[];
}

const RESULT_FILE = "result.json";
/** Of earlier queues. One that is started every few minutes would leave thousands. */
const MAX_KEPT = 20;

/** pawl wrote it, so its shape is known. */
const savedResult = z.custom<QueueResult>((value) => Array.isArray(Object(value).issues));

/** A queue has a run's kind of id and lock, by which it is followed and stopped. Its runs hold all that it goes by. */
export function newQueue(project: Project): Records {
  for (const old of queuesOf(project).slice(0, -MAX_KEPT)) if (!driverOf(old)) old.remove();
  const queue = Records.forNewRun(project, queuesFolder(project));
  queue.create();
  return queue;
}

export function saveResult(queue: Records, result: QueueResult): void {
  queue.save(RESULT_FILE, JSON.stringify(result));
}

export function readResult(queue: Records): QueueResult | undefined {
  // In the other order, a queue that ends between the two would look interrupted.
  const isDriven = driverOf(queue) !== undefined;
  const result = savedResult.safeParse(parseJson(queue.saved(RESULT_FILE) ?? "")).data;
  if (isDriven || result?.status !== "running") return result;
  const reason = "Its process ended before it did.";
  const issues = result.issues.map((row) =>
    row.status === "running" ? { ...row, status: "stopped" as const, reason } : row,
  );
  return { ...result, status: "interrupted", reason, issues };
}

/** The queue with this id. Without one, the newest, unless the person has turned to a run since. */
export function findQueue(project: Project, id: string | undefined): Records | undefined {
  const queues = queuesOf(project);
  if (queues.length === 0) return undefined;
  // Also those that are starting, or could not.
  const runs = Records.all(
    project,
    ({ folder }) => statSync(folder, { throwIfNoEntry: false })?.isDirectory() === true,
  );
  if (id !== undefined) return Records.fitting(runs, id).length > 0 ? undefined : Records.fitting(queues, id).at(-1);
  const queue = queues.findLast(driverOf) ?? queues.at(-1);
  if (!queue) return undefined;
  const driver = driverOf(queue);
  if (driver)
    return runs.some((run) => run.run > queue.run && (driverOf(run) ?? driver) !== driver) ? undefined : queue;
  const endedAt = statSync(join(queue.folder, RESULT_FILE)).mtimeMs;
  const isLater = (run: Records): boolean =>
    driverOf(run) !== undefined || statSync(existsSync(run.journal) ? run.journal : run.folder).mtimeMs > endedAt;
  return runs.some(isLater) ? undefined : queue;
}

/** How many issues the latest queue with this run has left waiting. */
export function waitingBehind({ project, run }: Records): number {
  const results = queuesOf(project).flatMap((queue) => readResult(queue) ?? []);
  const result = results.findLast(({ issues }) => issues.some((row) => row.run === run));
  return result?.status === "running" ? 0 : (result?.issues.filter(({ status }) => status === "waiting").length ?? 0);
}

/** Oldest first. */
function queuesOf(project: Project): Records[] {
  return listFolder(queuesFolder(project))
    .map((name) => new Records(project, name, queuesFolder(project)))
    .filter(({ folder }) => existsSync(join(folder, RESULT_FILE)));
}

function queuesFolder({ home }: Project): string {
  return join(home, ".pawl", "queues");
}
