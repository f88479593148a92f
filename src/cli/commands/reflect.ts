import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Config } from "../../config/schema.ts";
import type { Observer } from "../../engine/drive.ts";
import { startRun } from "../../engine/start.ts";
import type { RunState } from "../../engine/state.ts";
import { type Night, recordFailure } from "../../loops/reflect/night.ts";
import { reflectLoop } from "../../loops/reflect/reflect.ts";
import { withLock } from "../../memory/lock.ts";
import { placeOf } from "../../memory/place.ts";
import { parseDuration } from "../../system/duration.ts";
import { messageOf, PawlError } from "../../system/errors.ts";
import type { Project } from "../../workspace/project.ts";
import { attend } from "../attend.ts";
import type { LoopFlags } from "../flags.ts";
import { findSetting } from "../setting.ts";

interface ReflectFlags extends Omit<LoopFlags, "model"> {
  logs?: string[];
  since?: string;
  now?: string;
  shared?: boolean;
  global?: boolean;
  dryRun?: boolean;
  /** `--no-model` makes it false. */
  model?: string | boolean;
}

const isoTime = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()]);

export async function run(flags: ReflectFlags): Promise<number> {
  const model = typeof flags.model === "string" ? flags.model : undefined;
  const { project, config } = await findSetting({ ...flags, model });
  // Here the flags name who reflects.
  if (flags.agent !== undefined) delete config.roles.reflector;
  else if (model !== undefined) config.roles.reflector = { ...config.roles.reflector, model };

  const night = nightOf(flags, project, config);
  const objective = flags.global ? "learn from every project's logs" : "learn from this project's logs";
  const start = (observer: Observer, recordsFolder?: string): Promise<RunState> =>
    startRun(reflectLoop, { project, config, objective, input: night, recordsFolder }, observer);

  if (night.isDryRun) {
    const scratch = mkdtempSync(join(tmpdir(), "pawl-"));
    return attend((observer) => start(observer, scratch), flags).finally(() => rmSync(scratch, { recursive: true }));
  }
  if (!night.usesModel) return attend(start, flags);
  return withLock(night.place, "night", () => attend((observer) => notingFailure(night, start(observer)), flags));
}

function nightOf(flags: ReflectFlags, project: Project, config: Config): Night {
  const logs = (flags.logs ?? []).map((path) => resolve(path));
  const missing = logs.find((path) => !existsSync(path));
  if (missing) throw new PawlError("usage", `--logs: there is no file or folder ${missing}.`);
  const now = flags.now === undefined ? Date.now() : timeOf("--now", flags.now);
  return {
    place: placeOf(project, flags),
    projectRoot: flags.global ? null : project.home,
    logs,
    since: flags.since === undefined ? null : startOf(flags.since, now),
    now,
    usesModel: flags.model !== false,
    isDryRun: flags.dryRun ?? false,
    shared: flags.shared ?? config.reflect.shared,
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
