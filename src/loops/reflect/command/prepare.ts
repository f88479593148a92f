import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import type { CommandRequest, EndedRun, RunPlan } from "../../../command/request.ts";
import type { Config } from "../../../config/schema.ts";
import { parseDuration } from "../../../system/duration.ts";
import { messageOf, PawlError } from "../../../system/errors.ts";
import { temporaryFolder } from "../../../system/scratch.ts";
import type { Project } from "../../../workspace/project.ts";
import type { ReflectOptions } from "../command.ts";
import { reflectLoop } from "../loop.ts";
import { withLock } from "../memory/lock.ts";
import { placeOf } from "../memory/place.ts";
import { type Night, recordFailure } from "../night.ts";

const isoTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]);

export async function prepare({ options, openProject }: CommandRequest<ReflectOptions>): Promise<RunPlan<Night>> {
  const model = typeof options.model === "string" ? options.model : undefined;
  const { project, config } = await openProject({ ...options, model }, "reflector");
  // The digest quotes private logs, so it is sent to no remote.
  delete config.executor;

  const night = nightOf(options, project, config);
  const objective = options.global ? "learn from every project's logs" : "learn from this project's logs";
  const plan: RunPlan<Night> = { kind: "run", loop: reflectLoop, project, config, objective, input: night };
  if (night.isDryRun) return { ...plan, around: leavingNoRecords };
  if (!night.usesModel) return plan;
  return { ...plan, around: (start) => withLock(night.place, "night", () => notingFailure(night, start())) };
}

function nightOf(options: ReflectOptions, project: Project, config: Config): Night {
  const logs = (options.logs ?? []).map((path) => resolve(project.cwd, path));
  const missing = logs.find((path) => !existsSync(path));
  if (missing) throw new PawlError("usage", `--logs: there is no file or folder ${missing}.`);
  const now = options.now === undefined ? Date.now() : timeOf("--now", options.now);
  return {
    place: placeOf(project, options),
    projectRoot: options.global ? null : project.home,
    logs,
    since: options.since === undefined ? null : startOf(options.since, now),
    now,
    usesModel: options.model !== false,
    isDryRun: options.dryRun ?? false,
    shared: options.shared ?? config.reflect.shared,
  };
}

function startOf(since: string, now: number): number {
  const span = parseDuration(since);
  const start = span ? Math.max(now - span, 0) : timeOf("--since", since, "a span such as 24h or 7d, or ");
  if (start >= now) throw new PawlError("usage", `--since ${since} is not before ${new Date(now).toISOString()}.`);
  return start;
}

function timeOf(flag: string, text: string, alternative = ""): number {
  if (isoTime.safeParse(text).success) return Date.parse(text);
  throw new PawlError(
    "usage",
    `${flag} cannot be "${text}".`,
    `Give ${alternative}a time such as 2031-12-24T02:00:00Z.`,
  );
}

function leavingNoRecords(start: (recordsFolder: string) => Promise<EndedRun>): Promise<EndedRun> {
  const { path, remove } = temporaryFolder();
  return start(path).finally(remove);
}

async function notingFailure(night: Night, running: Promise<EndedRun>): Promise<EndedRun> {
  const ended = await running.catch(async (error: unknown) => {
    await recordFailure(night, messageOf(error));
    throw error;
  });
  const { ending } = ended.state;
  if (ending && ending.status !== "done") await recordFailure(night, ending.reason);
  return ended;
}
