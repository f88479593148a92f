import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CallRequest } from "./agent.ts";

/** Takes back what was put in the working folder, before a check or a grader could see it. */
export type Undo = () => void;

/** The folder of the skill that this call is to have, if any. */
export function givenSkill({ isolation }: CallRequest): string | undefined {
  const folder = isolation && join(isolation.kit, "skills", isolation.skillName);
  return folder && existsSync(folder) ? folder : undefined;
}

/** For a CLI that cannot be shown skills anywhere but in `skillsFolder` of its working folder. */
export function offerSkill(request: CallRequest, skillsFolder: string, suffix = ""): Undo[] {
  const skill = givenSkill(request);
  if (!skill) return [];
  const name = basename(skill) + suffix;
  const place = join(request.cwd, skillsFolder, name);
  const firstMade = mkdirSync(place, { recursive: true }) ?? place;
  cpSync(skill, place, { recursive: true });
  const main = join(place, "SKILL.md");
  if (suffix && existsSync(main)) amendFile(main, (text) => text.replace(/^name\s*:.*/m, `name: ${name}`));
  return [() => rmSync(firstMade, { recursive: true, force: true })];
}

/** Rewrites a file, which need not exist, for the length of a call. */
export function amendFile(path: string, amend: (text: string) => string): Undo {
  const before = existsSync(path) ? readFileSync(path) : undefined;
  const firstMade = mkdirSync(dirname(path), { recursive: true }) ?? path;
  writeFileSync(path, amend(before?.toString() ?? ""));
  return () =>
    before && existsSync(path) ? writeFileSync(path, before) : rmSync(firstMade, { recursive: true, force: true });
}
