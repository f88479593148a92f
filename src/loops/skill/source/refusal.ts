import { isDeepStrictEqual } from "node:util";
import type { ReadyEval } from "../evals/fixtures.ts";
import { quotesEval } from "../evals/leak.ts";
import { cutOffSign } from "./cut-off.ts";
import type { SkillEdit } from "./edit.ts";
import { type Files, textOf } from "./files.ts";
import { frontMatterOf } from "./front-matter.ts";
import { lint } from "./lint.ts";
import { EVALS_FOLDER, type Skill } from "./skill.ts";

export interface EditRules {
  skill: Skill;
  evals: ReadyEval[];
  /** Ids of edits. */
  tried: string[];
  onlyDescription: boolean;
}

/** Why an edit is not worth a trial, if it is not. The improver reads this, so it never quotes an eval. */
export function refusalOf(edit: SkillEdit, before: Files, after: Files, rules: EditRules): string | undefined {
  const { skill, evals, tried, onlyDescription } = rules;
  if (touchesEvals(edit, evals)) return "it changes the evals";
  if (edit.paths.includes(skill.learningFile)) return `it changes ${skill.learningFile}, which only pawl writes`;
  if (skill.isWorkflow && edit.paths.some((path) => path !== skill.main)) return `only ${skill.main} may change`;

  for (const path of edit.paths.filter((changed) => after.has(changed))) {
    const sign = cutOffSign(path, textOf(before.get(path)), textOf(after.get(path)));
    if (sign) return `${path} looks cut off: ${sign}`;
  }
  const known = lint(skill, before).warnings;
  const { errors, warnings } = lint(skill, after);
  const [fault] = [...errors, ...warnings.filter((warning) => !known.includes(warning))];
  if (fault) return `${skill.main} fails its check: ${fault}`;

  const [old, current] = [partsOf(skill, before), partsOf(skill, after)];
  if (!isDeepStrictEqual(old.keys, current.keys)) return "of the front matter, only the description may change";
  if (onlyDescription && (old.body !== current.body || edit.paths.length > 1)) return "only the description may change";
  if (quotesEval(edit.added.join("\n"), [...before.values()].map(textOf).join("\n"), evals)) {
    return "it pastes in an eval's answer or wording, which teaches nothing about other tasks";
  }
  return tried.includes(edit.id) ? "it was already tried" : undefined;
}

/** In any case of letters, since some file systems tell none apart. */
function touchesEvals({ paths }: SkillEdit, evals: readonly ReadyEval[]): boolean {
  const withheld = [EVALS_FOLDER, ...evals.flatMap(({ fixtures }) => fixtures.map(({ from }) => from))];
  return paths.some((path) => withheld.some((part) => `${path.toLowerCase()}/`.startsWith(`${part.toLowerCase()}/`)));
}

/** The other keys can grant tools and run hooks, which no pass rate justifies. */
function partsOf({ main }: Skill, files: Files): { keys: unknown; body: string } {
  const front = frontMatterOf(textOf(files.get(main)));
  if (front.kind === "invalid") return { keys: front.source, body: front.body.trim() };
  const { description: _, ...keys } = front.kind === "valid" ? front.keys : {};
  return { keys, body: front.body.trim() };
}
