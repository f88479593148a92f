import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Config } from "../config/schema.ts";
import type { Observer } from "../engine/drive.ts";
import type { RunState } from "../engine/records/state.ts";
import { startRun } from "../engine/start.ts";
import { reflectLoop } from "../loops/reflect/loop.ts";
import { withLock } from "../loops/reflect/memory/lock.ts";
import { placeOf } from "../loops/reflect/memory/place.ts";
import { type Night, recordFailure } from "../loops/reflect/night.ts";
import { parseDuration } from "../system/duration.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import type { Project } from "../workspace/project.ts";
import { type Launch, loopOptions, text } from "./options.ts";
import { openProject } from "./project.ts";

export const reflectOptions = loopOptions.extend({
  logs: z.array(text).optional(),
  since: text.optional(),
  now: text.optional(),
  shared: z.boolean().optional(),
  global: z.boolean().optional(),
  dryRun: z.boolean().optional(),
  /** `--no-model` makes it false. */
  model: z.union([text, z.boolean()]).optional(),
});

export type ReflectOptions = z.output<typeof reflectOptions>;

const isoTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]);

export async function prepareReflect(options: ReflectOptions): Promise<Launch> {
  const model = typeof options.model === "string" ? options.model : undefined;
  const { project, config } = await openProject({ ...options, model }, "reflector");
  // The digest quotes private logs, so it is sent to no remote.
  delete config.executor;

  const night = nightOf(options, project, config);
  const objective = options.global ? "learn from every project's logs" : "learn from this project's logs";
  const start = (observer: Observer, recordsFolder?: string): Promise<RunState> =>
    startRun(reflectLoop, { project, config, objective, input: night, recordsFolder }, observer);

  if (night.isDryRun) {
    return (observer) => {
      const scratch = mkdtempSync(join(tmpdir(), "pawl-"));
      return start(observer, scratch).finally(() => rmSync(scratch, { recursive: true }));
    };
  }
  if (!night.usesModel) return start;
  return (observer) => withLock(night.place, "night", () => notingFailure(night, start(observer)));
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

async function notingFailure(night: Night, running: Promise<RunState>): Promise<RunState> {
  const state = await running.catch(async (error: unknown) => {
    await recordFailure(night, messageOf(error));
    throw error;
  });
  if (state.ending && state.ending.status !== "done") await recordFailure(night, state.ending.reason);
  return state;
}
