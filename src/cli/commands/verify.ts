import { statSync } from "node:fs";
import { join } from "node:path";
import type { Startup } from "../../checks/startup.ts";
import { startRun } from "../../engine/start.ts";
import { readRubric } from "../../evidence/rubric.ts";
import { verifyLoop } from "../../loops/verify/verify.ts";
import { MINUTE } from "../../system/duration.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder, readText } from "../../system/files.ts";
import { type Project, pathInProject } from "../../workspace/project.ts";
import { attend } from "../attend.ts";
import type { LoopFlags } from "../flags.ts";
import { type RuleFlags, rulesOf } from "../rules.ts";
import { findSetting } from "../setting.ts";

interface VerifyFlags extends LoopFlags, RuleFlags {
  prd?: string;
  rubric?: string;
  target: number;
  deep?: boolean;
  start?: string;
  ready?: string;
  startTimeout?: number;
}

const MAX_DESCRIPTION_BYTES = 256 * 1024;

export async function run(flags: VerifyFlags): Promise<number> {
  const { target, deep = false } = flags;
  const { project, config } = await findSetting(flags);
  const prd = flags.prd ?? findReadme(project);
  const description = prd === undefined ? "" : readText(prd, MAX_DESCRIPTION_BYTES).trim();
  if (description === "" && flags.prd !== undefined) {
    throw new PawlError("usage", `${prd} is empty.`, "Say there what the app should do.");
  }
  const input = {
    description,
    rubric: readRubric(flags.rubric),
    target,
    startup: startupOf(project, flags, config.limits.timeout),
    isDeep: deep,
    rules: rulesOf(project, config, flags, [prd, flags.rubric]),
  };
  if (description === "") console.error("No README says what the app should do, so the scorer must guess. Give --prd.");
  const objective = `raise the score to ${target}`;
  return attend((observer) => startRun(verifyLoop, { project, config, objective, input }, observer), flags);
}

function findReadme({ cwd, home, root }: Project): string | undefined {
  return [cwd, home, root]
    .flatMap((folder) =>
      listFolder(folder)
        .filter((name) => /^readme(\.(md|markdown|rst|adoc|txt))?$/i.test(name))
        .map((name) => join(folder, name)),
    )
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

function startupOf(project: Project, { start, ready, startTimeout }: VerifyFlags, timeout = MINUTE): Startup | null {
  if (start === undefined && ready === undefined && startTimeout === undefined) return null;
  if (!start?.trim()) throw new PawlError("usage", "--start needs a command.", 'Such as --start "npm start".');
  const port = /^\d+$/.test(ready ?? "") ? Number(ready) : undefined;
  if (ready?.trim() === "" || port === 0 || (port ?? 0) > 65535) {
    throw new PawlError("usage", `--ready takes a port from 1 to 65535, or text that the app prints.`);
  }
  return {
    command: start,
    folder: pathInProject(project, project.cwd),
    ready: port ?? ready ?? null,
    deadlineMs: startTimeout ?? Math.min(MINUTE, timeout),
  };
}
