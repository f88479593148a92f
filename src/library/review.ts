import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { roleFiles } from "../engine/calls/role.ts";
import { Records } from "../engine/records/records.ts";
import { startRun } from "../engine/start.ts";
import { USUAL_CRITICS } from "../loops/review/critics.ts";
import { reviewLoop } from "../loops/review/loop.ts";
import { PawlError } from "../system/errors.ts";
import { isWithin, readText } from "../system/files.ts";
import { type Project, pathInProject } from "../workspace/project.ts";
import { fromCwd, type Launch, loopOptions, ruleOptions, text } from "./options.ts";
import { openProject } from "./project.ts";
import { ROLE_NAMES } from "./roles.ts";
import { rulesOf } from "./rules.ts";

export const reviewOptions = loopOptions.extend({
  ...ruleOptions.shape,
  diff: text.optional(),
  goal: z.string().optional(),
  style: text.optional(),
  critics: z.array(text).optional(),
  council: z.boolean().optional(),
  fix: z.boolean().default(true),
  failOn: z.enum(["critical", "major", "minor"]).default("major"),
  sarif: text.optional(),
});

export type ReviewOptions = z.output<typeof reviewOptions>;

const MAX_STYLE_BYTES = 32 * 1024;

export async function prepareReview(typedPaths: string[], options: ReviewOptions): Promise<Launch> {
  const { diff = null, goal = "", failOn } = options;
  const [guide, sarif] = [options.style, options.sarif].map((path) => fromCwd(options, path));
  const { project, config } = await openProject(options);
  const style = guide === undefined ? "" : readText(guide, MAX_STYLE_BYTES).trim();
  if (guide !== undefined && style === "") throw new PawlError("usage", `${guide} is empty.`);
  if (sarif !== undefined && statSync(resolve(sarif), { throwIfNoEntry: false })?.isDirectory()) {
    throw new PawlError("usage", `--sarif takes a file, and "${sarif}" is a folder.`);
  }
  const input = {
    request: { paths: typedPaths.map((path) => rootedPath(project, path)), diff },
    goal: goal.trim(),
    style,
    critics: criticsOf(project, options.critics),
    isCouncil: options.council ?? false,
    failOn,
    rules: options.fix ? rulesOf(project, config, options, [guide]) : null,
  };
  const subject = [...typedPaths, ...(diff === null ? [] : [`the changes since ${diff}`])].join(", ") || "the work";
  const objective = `review ${subject}${input.goal && `: ${input.goal}`}`;

  return async (observer) => {
    const state = await startRun(reviewLoop, { project, config, objective, input }, observer);
    const written = join(new Records(project, state.manifest.run).folder, "findings.sarif");
    if (sarif !== undefined && existsSync(written)) {
      mkdirSync(dirname(sarif), { recursive: true });
      writeFileSync(sarif, readFileSync(written));
    }
    return state;
  };
}

function rootedPath(project: Project, typed: string): string {
  const given = resolve(project.cwd, typed);
  const path = existsSync(given) ? realpathSync.native(given) : given;
  if (isWithin(project.root, path)) return pathInProject(project, path);
  throw new PawlError("usage", `${typed} is outside the project, ${project.root}.`, "Run pawl from its folder.");
}

/** Any file in `.pawl/roles/` that is not another role's is a critic's. */
function criticsOf(project: Project, chosen: string[] | undefined): string[] {
  const bare = (name: string): string => name.replace(/^critic[-:]/, "");
  const own = [...roleFiles(project.home).keys()].filter((name) => !ROLE_NAMES.includes(name)).map(bare);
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
