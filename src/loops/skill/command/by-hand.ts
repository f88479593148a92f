import type { Printout } from "../../../command/request.ts";
import { resultWithoutRun } from "../../../engine/views/result.ts";
import { shellWord } from "../../../system/shell.ts";
import { printable } from "../../../system/text.ts";
import { unmeasured } from "../result.ts";
import type { Skill } from "../source/skill.ts";
import { adopt, reject, undoAdoption } from "../store/adoption.ts";

/** `--adopt`. */
export async function adoptByHand(skill: Skill, typedPath: string, id: string): Promise<Printout> {
  const { isProven, ...candidate } = await adopt(skill, id);
  const reason = `Candidate ${candidate.id} is installed${isProven ? "" : ", and recorded as unproven"}. \`pawl skill ${shellWord(typedPath)} --undo\` takes it out.`;
  return printoutOf(skill, reason, { adopted: true, proven: isProven, candidates: [candidate] });
}

/** `--reject`. */
export function rejectByHand(skill: Skill, start: string): Printout {
  const { id } = reject(skill, start);
  return printoutOf(skill, `Candidate ${id} is rejected. \`--adopt\` and \`--prove\` still take it.`, { rejected: id });
}

/** `--undo`. */
export async function undoByHand(skill: Skill): Promise<Printout> {
  const { id } = await undoAdoption(skill);
  return printoutOf(skill, `Candidate ${id} is undone.`, { undone: id });
}

function printoutOf({ path }: Skill, reason: string, fields: object): Printout {
  const json = { ...resultWithoutRun("skill"), ...unmeasured(path), reason, ...fields };
  return { kind: "printout", text: printable(reason), json };
}
