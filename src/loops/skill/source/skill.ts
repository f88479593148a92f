import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { PawlError } from "../../../system/errors.ts";
import { listFolder } from "../../../system/files.ts";

/** Where a skill's parts are. */
export interface Skill {
  name: string;
  /** Absolute, as is `folder`: the same for a skill, and the one file for a workflow. */
  path: string;
  folder: string;
  /** One Markdown file among others, such as a slash command. It is given to the agent, not found by it. */
  isWorkflow: boolean;
  /** The names of the file with the instructions, and of the one in which pawl records its rounds. */
  main: string;
  learningFile: string;
}

export const EVALS_FOLDER = "evals";
const MAIN = "SKILL.md";

export function locateSkill(given: string): Skill {
  const stats = statSync(given, { throwIfNoEntry: false });
  const hint = `Name a folder that holds a ${MAIN}, or one Markdown file.`;
  if (!stats) throw new PawlError("usage", `There is no ${resolve(given)}.`, hint);
  const path = realpathSync.native(given);

  if (stats.isDirectory()) {
    const found = listFolder(path).filter((name) => name.toLowerCase() === MAIN.toLowerCase());
    if (found.length === 0) throw new PawlError("usage", `There is no ${MAIN} in ${path}.`, hint);
    if (!found.includes(MAIN)) {
      throw new PawlError("usage", `Agents will not find ${join(path, `${found[0]}`)}.`, `Rename it to ${MAIN}.`);
    }
    const name = basename(resolve(given));
    return { name, path, folder: path, isWorkflow: false, main: MAIN, learningFile: "learning.md" };
  }

  const { name, base, ext } = parse(path);
  if (basename(given).toLowerCase() === MAIN.toLowerCase()) return locateSkill(dirname(given));
  if (!/^\.(md|mdc|markdown)$/i.test(ext)) throw new PawlError("usage", `${path} is not a Markdown file.`, hint);
  return { name, path, folder: dirname(path), isWorkflow: true, main: base, learningFile: `${name}.learning.md` };
}

/** The file that holds the skill's evals or its trigger set; where there is none, the one that should. */
export function evalsFileOf({ folder, name, isWorkflow }: Skill, ofTriggers: boolean): string {
  const names = ofTriggers ? ["triggers", "trigger_eval", "eval_set"] : [...(isWorkflow ? [name] : []), "evals"];
  const paths = names.map((stem) => join(folder, EVALS_FOLDER, `${stem}.json`));
  return paths.find(existsSync) ?? `${paths[0]}`;
}
