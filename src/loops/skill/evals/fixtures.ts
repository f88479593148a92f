import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { PawlError } from "../../../system/errors.ts";
import { isWithin } from "../../../system/files.ts";
import { EVALS_FOLDER, type Skill } from "../source/skill.ts";
import type { Eval } from "./evals.ts";

/** A file or folder that a trial starts with. */
interface Fixture {
  /** From the skill's folder. */
  from: string;
  /** From the trial's. */
  to: string;
}

/** An eval whose files have been found. */
export type ReadyEval = Eval & { fixtures: Fixture[] };

interface EvalFiles {
  evals: ReadyEval[];
  /** What belongs to the evals alone, so that no copy of the skill holds it. */
  withheld: string[];
  /** Listed in `files`, but given to no trial. */
  cited: string[];
}

const DRAFTED_DEPTH = 3;
const EVALS_PATH = /(?:(\$\{?PAWL_EVALS\}?"?)|(?<![\w/.-])(?:\.\/)?evals)\/([\w./-]+)(?![\w./*?$-])/g;

/** Where a drafted eval's files are saved, from the skill's folder. */
export function draftedFolder({ name }: Skill, id: string | number): string {
  return posix.join(EVALS_FOLDER, "files", `${name}-${id}`);
}

/** Finds the evals' files, and places them where each one's prompt and check expect them. */
export function findFixtures(
  written: readonly Eval[],
  skill: Skill,
  instructions: string,
  evalsFile: string,
): EvalFiles {
  // Some authors list the parts of the skill that back an answer. The arm without the skill must not get those.
  const citesSkill = written.some(({ files }) => files.includes(skill.main));
  const isPartOfSkill = (path: string): boolean =>
    !isWithin(EVALS_FOLDER, path) &&
    (citesSkill || /^(references|scripts)\//.test(path) || instructions.includes(path));
  const cited = new Set<string>();

  const evals = written.map((one) => {
    const words = `${one.prompt}\n${one.check ?? ""}`;
    const inputs = one.files.flatMap((path) => {
      const from = placeOf(path, skill);
      const isInput = !isPartOfSkill(from) || words.includes(posix.basename(path));
      if (!isInput || [".", skill.main, skill.learningFile].includes(from)) {
        cited.add(path);
        return [];
      }
      const problem = problemWith(from, skill, evalsFile);
      if (problem) throw new PawlError("usage", `${evalsFile}: the file ${path} of eval ${one.id} ${problem}.`);
      return { from, parts: path.split("/") };
    });
    const paths = inputs.map(({ parts }) => parts);
    // The eval writer was told that its files keep their paths.
    const isDrafted = inputs.every(({ from }) => from.startsWith(`${draftedFolder(skill, one.id)}/`));
    const leftOff = Math.min(foldersToLeaveOff(paths, words), isDrafted ? DRAFTED_DEPTH : Infinity);
    return { ...one, fixtures: inputs.map(({ from, parts }) => ({ from, to: parts.slice(leftOff).join("/") })) };
  });
  for (const one of evals) requireCheckFiles(one, skill, evalsFile);
  const paths = evals.flatMap(({ fixtures }) => fixtures.map(({ from }) => from));
  return { evals, withheld: [EVALS_FOLDER, ...paths.filter((path) => !isPartOfSkill(path))], cited: [...cited] };
}

/** A check whose own script is not there would fail every trial, and look like a skill that does not work. */
function requireCheckFiles({ id, check, commit, fixtures }: ReadyEval, { folder }: Skill, evalsFile: string): void {
  const hint = `A check runs in the trial's folder, and finds ${EVALS_FOLDER}/x as "$PAWL_EVALS/x".`;
  for (const [word, variable, path = ""] of check?.matchAll(EVALS_PATH) ?? []) {
    const exists = existsSync(join(folder, EVALS_FOLDER, path));
    const isInTrial = commit !== null || fixtures.some(({ to }) => isWithin(to, join(EVALS_FOLDER, path)));
    if (variable ? exists : !exists || isInTrial) continue;
    throw new PawlError("usage", `${evalsFile}: the check of eval ${id} will not find ${word}.`, hint);
  }
}

function placeOf(path: string, { folder }: Skill): string {
  const places = [path, posix.join(EVALS_FOLDER, path), posix.join(EVALS_FOLDER, "files", path)];
  const isPlain = !posix.isAbsolute(path) && !path.startsWith("../");
  return (isPlain && places.find((place) => existsSync(join(folder, place)))) || path;
}

function problemWith(path: string, { folder }: Skill, evalsFile: string): string | undefined {
  if (!isWithin(folder, resolve(folder, path)) || posix.isAbsolute(path))
    return `must be a relative path within ${folder}`;
  if (!existsSync(join(folder, path))) return "is missing";
  return isWithin(join(folder, path), evalsFile) ? "would give a trial the answers" : undefined;
}

/** Of the folders that all the paths start with, those that the eval's own words do not name. */
function foldersToLeaveOff(parts: readonly string[][], words: string): number {
  for (let depth = 0; ; depth++) {
    const isShared = parts.every((one) => depth < one.length - 1 && one[depth] === parts[0]?.[depth]);
    const isNamed = parts.some((one) => words.includes(one.slice(depth, depth + 2).join("/")));
    if (parts.length === 0 || !isShared || isNamed) return depth;
  }
}
