import { existsSync } from "node:fs";
import { basename, dirname, posix } from "node:path";
import { plainFile, writeFiles } from "../source/files.ts";
import { EVALS_FOLDER, type Skill } from "../source/skill.ts";
import { draftedFolder } from "./fixtures.ts";

interface DraftedEval {
  domain: string;
  prompt: string;
  expected_output: string;
  expectations: string[];
  /** Empty for none. */
  check: string;
  files: { path: string; content: string }[];
}

export type Drafts = { evals: DraftedEval[] } | { triggers: { query: string; should_trigger: boolean }[] };

/** Writes drafts as the person would have. Whatever is there already stays. */
export function saveDrafts(skill: Skill, evalsFile: string, drafts: Drafts): void {
  const texts = new Map<string, string>();
  const entryOf = ({ files, check, ...rest }: DraftedEval, index: number): object => {
    const paths = files.map(({ path, content }) => {
      const place = posix.join(draftedFolder(skill, index + 1), path);
      texts.set(posix.relative(EVALS_FOLDER, place), content);
      return place;
    });
    return { id: index + 1, ...rest, files: paths, check: check || undefined };
  };
  const json = "triggers" in drafts ? drafts.triggers : { skill_name: skill.name, evals: drafts.evals.map(entryOf) };
  texts.set(basename(evalsFile), `${JSON.stringify(json, null, 2)}\n`);

  const folder = dirname(evalsFile);
  const fresh = [...texts].filter(([path]) => !existsSync(posix.join(folder, path)));
  writeFiles(folder, new Map(fresh.map(([path, text]) => [path, plainFile(text)])));
}
