import { resultWithoutRun } from "../../engine/views/result.ts";
import { prepareSkill, type SkillOptions } from "../../library/skill.ts";
import { unmeasured } from "../../loops/skill/result.ts";
import { locateSkill } from "../../loops/skill/source/skill.ts";
import { adopt, undoAdoption } from "../../loops/skill/store/adoption.ts";
import { shellWord } from "../../system/shell.ts";
import { printable } from "../../system/text.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

type SkillFlags = Flags<SkillOptions> & { adopt?: string; undo?: boolean };

export async function run(typed: string, flags: SkillFlags): Promise<number> {
  if (flags.adopt !== undefined) {
    const { isProven, ...candidate } = await adopt(locateSkill(typed), flags.adopt);
    const reason = `Candidate ${candidate.id} is installed${isProven ? "" : ", and recorded as unproven"}. \`pawl skill ${shellWord(typed)} --undo\` takes it out.`;
    return tell(typed, { reason, adopted: true, proven: isProven, candidates: [candidate] }, flags);
  }
  if (flags.undo) {
    const { id } = await undoAdoption(locateSkill(typed));
    return tell(typed, { reason: `Candidate ${id} is undone.`, adopted: false, undone: id }, flags);
  }
  return runInForeground(await prepareSkill(typed, flags), flags);
}

function tell(typed: string, result: { reason: string } & Record<string, unknown>, { json }: SkillFlags): number {
  console.log(
    json
      ? JSON.stringify({ ...resultWithoutRun("skill"), ...unmeasured(locateSkill(typed).path), ...result })
      : printable(result.reason),
  );
  return 0;
}
