import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CONFIG_FILE, loadConfig } from "../../config/load.ts";
import type { Config } from "../../config/schema.ts";
import { ROLE_NAMES } from "../../loops/catalog.ts";
import { lastNight } from "../../loops/reflect/memory/last-night.ts";
import { oneLine } from "../../system/text.ts";
import { git } from "../../workspace/git.ts";
import { locateProject, type Project } from "../../workspace/project.ts";
import { diagnoseAgents } from "./agents.ts";
import { diagnoseChecks } from "./checks.ts";
import { type Diagnosis, problemOf } from "./diagnosis.ts";
import { diagnoseSandbox } from "./sandbox.ts";

/** The first with `git worktree`, `rev-parse --show-object-format` and all else that pawl uses. */
const OLDEST_GIT = "2.30";

export interface DoctorOptions {
  call?: boolean;
  agent?: string;
}

/** Looks at all that a run needs, and goes on past a problem to find the rest. */
export async function diagnose(options: DoctorOptions): Promise<Diagnosis[]> {
  const cwd = process.cwd();
  const ofGit = await diagnoseGit(cwd);
  let project: Project = { root: cwd, home: cwd, cwd, gitDir: undefined };
  let config: Config;
  try {
    if (ofGit.level === "ok") project = await locateProject(cwd);
    config = loadConfig(project.home, ROLE_NAMES);
  } catch (error) {
    // The defaults would show problems that the person does not have, and call an agent that they did not choose.
    const fix = "Correct it there. Until then, the agents and the checks are not looked at.";
    return [ofGit, problemOf("config", error, fix), ...diagnoseNights(project)];
  }
  return [ofGit, ...(await diagnoseConfig(project, config, options)), ...diagnoseNights(project)];
}

async function diagnoseConfig(project: Project, config: Config, options: DoctorOptions): Promise<Diagnosis[]> {
  const { call = false, agent = config.agent } = options;
  const file = join(project.home, CONFIG_FILE);
  const temporal = config.executor?.type === "temporal" ? config.executor : undefined;
  const agents = await diagnoseAgents({ ...config, agent }, project, { call });
  // A coordinator's calls run on its workers.
  const needsAgents = call || !temporal;
  return [
    { level: "ok", subject: "config", text: existsSync(file) ? file : "none in this project" },
    await diagnoseSandbox(project, config),
    ...agents.map((one): Diagnosis => (needsAgents || one.level === "ok" ? one : { ...one, level: "warning" })),
    ...(await diagnoseChecks(project, config)),
    ...(temporal ? [await (await import("./executor.ts")).diagnoseExecutor(project, temporal)] : []),
  ];
}

async function diagnoseGit(cwd: string): Promise<Diagnosis> {
  const fix = `Install git ${OLDEST_GIT} or later.`;
  const version = /\d+(\.\d+)+/.exec(await git({ cwd }, ["version"]).catch(() => ""))?.[0];
  if (!version) return { level: "problem", subject: "git", text: "not found", fix };
  const isOld = version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
  return isOld
    ? { level: "problem", subject: "git", text: `${version} is too old`, fix }
    : { level: "ok", subject: "git", text: version };
}

function diagnoseNights({ home }: Project): Diagnosis[] {
  return [
    ...diagnoseNight("last night", home, "pawl reflect"),
    ...(home === homedir() ? [] : diagnoseNight("last global night", homedir(), "pawl reflect --global")),
  ];
}

function diagnoseNight(subject: string, home: string, command: string): Diagnosis[] {
  const night = lastNight(home);
  if (!night) return [];
  if (night.failure === undefined) return [{ level: "ok", subject, text: `reflected at ${night.at}` }];
  const fix = `Mend that, and run \`${command}\`. It takes up the logs that the night left unread.`;
  return [{ level: "problem", subject, text: `failed at ${night.at}: ${oneLine(night.failure, 400)}`, fix }];
}
