import { existsSync } from "node:fs";
import { readText } from "../../../system/files.ts";
import { refuseNewer } from "../../../system/version.ts";
import { readBytes } from "./bytes.ts";
import type { MemoryLedger } from "./ledger.ts";
import { memoryPath, type Place } from "./place.ts";
import { updateRuleFile } from "./rule-list.ts";
import { cite, withoutHomePaths } from "./wording.ts";

const VERSION = 1;
/** A file without it, as one that a person began, is of version 1. */
const VERSION_MARK = /^[ \t]*<!--\s*pawl:rules\s+(\d+)/im;

const FILES = {
  lesson: {
    name: "lessons.md",
    title: "Lessons",
    about: "Permanent rules, one to a list item. Edit, add or delete them: pawl follows.",
  },
  correction: {
    name: "corrections.md",
    title: "Corrections",
    about: "Recent fixes. One that is needed again becomes a lesson; the others expire.",
  },
};

/** Each standing of a rule in force has a file. */
type RuleFileKind = keyof typeof FILES;

export type RuleTexts = Record<RuleFileKind, string>;

export function readRuleFiles(place: Place): RuleTexts {
  return { lesson: readRuleFile(place, "lesson"), correction: readRuleFile(place, "correction") };
}

/** The file as it is to be, with the ledger's rules of that standing. */
export function planRuleFile(
  place: Place,
  { rules }: MemoryLedger,
  standing: RuleFileKind,
): { path: string; content: Buffer } {
  const { name, title, about } = FILES[standing];
  const path = memoryPath(place, name);
  const header = `# ${title}\n\n<!-- pawl:rules ${VERSION} -->\n<!-- ${about} -->\n\n`;
  const written = rules
    .filter((rule) => rule.standing === standing)
    .map((rule) => ({
      ...rule,
      evidence: standing === "correction" ? rule.evidence.map((one) => withoutHomePaths(cite(one), place)) : [],
    }));
  return { path, content: updateRuleFile(existsSync(path) ? readBytes(path) : Buffer.from(header), written) };
}

function readRuleFile(place: Place, standing: RuleFileKind): string {
  const path = memoryPath(place, FILES[standing].name);
  const text = existsSync(path) ? readText(path) : "";
  refuseNewer(path, VERSION_MARK.exec(text)?.[1], VERSION);
  return text;
}
