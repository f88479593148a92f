import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import { type CommandRequest, type EndedRun, fromCwd, type PlanFor } from "../../../command/request.ts";
import { rulesOf } from "../../../command/rules.ts";
import { roleFiles } from "../../../engine/calls/role.ts";
import { PawlError } from "../../../system/errors.ts";
import { isWithin, readText, realPathOf } from "../../../system/files.ts";
import { type Project, pathInProject } from "../../../workspace/project.ts";
import type { ReviewOptions } from "../command.ts";
import { USUAL_CRITICS } from "../critics.ts";
import { reviewLoop } from "../loop.ts";

const MAX_STYLE_BYTES = 32 * 1024;

export async function prepare(request: CommandRequest<ReviewOptions>): Promise<PlanFor<typeof reviewLoop>> {
  const { words: typedPaths, options, roleNames, openProject } = request;
  const { diff = null, goal = "", failOn } = options;
  const [guide, sarif] = [options.style, options.sarif].map((path) => fromCwd(options, path));
  const { project, config } = await openProject(options);
  const style = guide === undefined ? "" : readText(guide, MAX_STYLE_BYTES).trim();
  if (guide !== undefined && style === "") throw new PawlError("usage", `${guide} is empty.`);
  if (sarif !== undefined && statSync(resolve(sarif), { throwIfNoEntry: false })?.isDirectory()) {
    throw new PawlError("usage", `--sarif takes a file, and "${sarif}" is a folder.`);
  }
  const rules = options.fix || options.check ? rulesOf(project, config, options, [guide]) : null;
  const input = {
    request: { paths: typedPaths.map((path) => rootedPath(project, path)), diff },
    goal: goal.trim(),
    style,
    critics: criticsOf(project, roleNames, options.critics),
    isCouncil: options.council ?? false,
    failOn,
    rules,
    isReport: !options.fix,
    excusable: options.check || !rules ? [] : rules.checks.map(({ command }) => command),
  };
  const subject = [...typedPaths, ...(diff === null ? [] : [`the changes since ${diff}`])].join(", ") || "the work";
  const objective = `review ${subject}${input.goal && `: ${input.goal}`}`;

  const around = async (start: () => Promise<EndedRun>): Promise<EndedRun> => copyingSarif(await start(), sarif);
  return { kind: "run", loop: reviewLoop, project, config, objective, input, around };
}

function copyingSarif(ended: EndedRun, to: string | undefined): EndedRun {
  const written = join(ended.folder, "findings.sarif");
  if (to !== undefined && existsSync(written)) {
    mkdirSync(dirname(to), { recursive: true });
    writeFileSync(to, readFileSync(written));
  }
  return ended;
}

function rootedPath(project: Project, typed: string): string {
  const path = realPathOf(resolve(project.cwd, typed));
  if (isWithin(project.root, path)) return pathInProject(project, path);
  throw new PawlError("usage", `${typed} is outside the project, ${project.root}.`, "Run pawl from its folder.");
}

/** Any file in `.pawl/roles/` that is not another role's is a critic's. */
function criticsOf(project: Project, roleNames: readonly string[], chosen: string[] | undefined): string[] {
  const bare = (name: string): string => name.replace(/^critic[-:]/, "");
  const own = [...roleFiles(project.home).keys()].filter((name) => !roleNames.includes(name)).map(bare);
  const known = [...new Set([...USUAL_CRITICS, ...own])];
  if (chosen === undefined) return known;

  const names = [
    ...new Set(
      chosen
        .join()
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
