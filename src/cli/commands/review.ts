import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import { roleFiles } from "../../engine/calls/role.ts";
import { Records } from "../../engine/records.ts";
import { startRun } from "../../engine/start.ts";
import type { Severity } from "../../evidence/finding.ts";
import { USUAL_CRITICS } from "../../loops/review/critics.ts";
import { reviewLoop } from "../../loops/review/review.ts";
import { PawlError } from "../../system/errors.ts";
import { isWithin, readText } from "../../system/files.ts";
import { type Project, pathInProject } from "../../workspace/project.ts";
import { attend } from "../attend.ts";
import type { LoopFlags } from "../flags.ts";
import { ROLE_NAMES } from "../loops.ts";
import { type RuleFlags, rulesOf } from "../rules.ts";
import { findSetting } from "../setting.ts";

interface ReviewFlags extends LoopFlags, RuleFlags {
  diff?: string;
  goal?: string;
  style?: string;
  critics?: string;
  council?: boolean;
  fix: boolean;
  failOn: Severity;
  sarif?: string;
}

const MAX_STYLE_BYTES = 32 * 1024;

export async function run(typedPaths: string[], flags: ReviewFlags): Promise<number> {
  const { diff = null, goal = "", failOn, sarif } = flags;
  const { project, config } = await findSetting(flags);
  const style = flags.style === undefined ? "" : readText(flags.style, MAX_STYLE_BYTES).trim();
  if (flags.style !== undefined && style === "") throw new PawlError("usage", `${flags.style} is empty.`);
  if (sarif !== undefined && statSync(resolve(sarif), { throwIfNoEntry: false })?.isDirectory()) {
    throw new PawlError("usage", `--sarif takes a file, and "${sarif}" is a folder.`);
  }
  const input = {
    request: { paths: typedPaths.map((path) => rootedPath(project, path)), diff },
    goal: goal.trim(),
    style,
    critics: criticsOf(project, flags.critics),
    isCouncil: flags.council ?? false,
    failOn,
    rules: flags.fix ? rulesOf(project, config, flags, [flags.style]) : null,
  };
  if (!flags.fix && flags.check) console.error("With --no-fix nothing is built, so no check is run.");
  const subject = [...typedPaths, ...(diff === null ? [] : [`the changes since ${diff}`])].join(", ") || "the changes";
  const objective = `review ${subject}${input.goal && `: ${input.goal}`}`;

  return attend(async (observer) => {
    const state = await startRun(reviewLoop, { project, config, objective, input }, observer);
    const written = join(new Records(project, state.charter.run).folder, "findings.sarif");
    if (sarif !== undefined && existsSync(written)) {
      mkdirSync(dirname(sarif), { recursive: true });
      writeFileSync(sarif, readFileSync(written));
    }
    return state;
  }, flags);
}

function rootedPath(project: Project, typed: string): string {
  const path = existsSync(typed) ? realpathSync(typed) : resolve(project.cwd, typed);
  if (isWithin(project.root, path)) return pathInProject(project, path);
  throw new PawlError("usage", `${typed} is outside the project, ${project.root}.`, "Run pawl from its folder.");
}

/** Any file in `.pawl/roles/` that is not another role's is a critic's. */
function criticsOf(project: Project, chosen: string | undefined): string[] {
  const bare = (name: string): string => name.replace(/^critic[-:]/, "");
  const own = [...roleFiles(project.home).keys()].filter((name) => !ROLE_NAMES.includes(name)).map(bare);
  const known = [...new Set([...USUAL_CRITICS, ...own])];
  if (chosen === undefined) return known;

  const names = [
    ...new Set(
      chosen
        .toLowerCase()
        .match(/[^\s,]+/g)
        ?.map(bare) ?? [""],
    ),
  ];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new PawlError(
    "usage",
    `There is no critic "${unknown}". The nearest is "${closest(unknown, known)}".`,
    `Choose from ${known.join(", ")}, or write its instructions in .pawl/roles/critic-NAME.md.`,
  );
}
