import { PawlError } from "../../../system/errors.ts";
import { listSome } from "../../../system/text.ts";
import type { Candidate } from "../result.ts";
import type { Skill } from "../source/skill.ts";
import { editedPaths, moveSkill } from "./install.ts";
import { readLearning, recordRounds } from "./learning.ts";
import { BLANK_RECORD, type RoundRecord } from "./learning-text.ts";
import { removePointer } from "./pointer.ts";
import { Store } from "./store.ts";

/** Installs a proven candidate, but only in the very skill that it beat. Otherwise returns what the person edited. */
export async function adoptProven(skill: Skill, candidate: Candidate): Promise<string[]> {
  const edited = editedPaths(skill, { from: candidate.base, to: candidate.id });
  if (edited.length === 0) await install(skill, candidate);
  return edited;
}

/** Installs a saved candidate at the person's word. A proof does not cover a skill that has been edited since. */
export async function adopt(skill: Skill, id: string): Promise<Candidate & { isProven: boolean }> {
  const candidate = new Store(skill).candidate(id);
  const isUnedited = editedPaths(skill, { from: candidate.base, to: candidate.id }).length === 0;
  const isProven = candidate.verdict === "proven" && isUnedited;
  const records = recordsOf(skill, candidate, isProven ? "proven" : "adopted unproven");
  await install(skill, candidate);
  recordRounds(skill, records);
  return { ...candidate, isProven };
}

/** It stays saved, for a change of mind. */
export function reject(skill: Skill, start: string): Candidate {
  const store = new Store(skill);
  const candidate = store.candidate(start);
  const { adopted, rejected } = store.catalogue();
  if (adopted.some(({ id }) => id === candidate.id)) {
    throw new PawlError("usage", `Candidate ${candidate.id} is installed.`, "Take it out with --undo.");
  }
  store.update({ rejected: [...new Set([...rejected, candidate.id])] });
  return candidate;
}

/** Takes the last adopted candidate out again. */
export async function undoAdoption(skill: Skill): Promise<Candidate> {
  const store = new Store(skill);
  const { adopted } = store.catalogue();
  const candidate = adopted.pop();
  if (!candidate) throw new PawlError("usage", `There is nothing to undo: pawl has adopted nothing in ${skill.path}.`);
  const records = recordsOf(skill, candidate, "undone");
  await move(skill, candidate.id, candidate.base);
  store.update({ adopted });
  recordRounds(skill, records);
  removePointer(skill);
  return candidate;
}

async function install(skill: Skill, candidate: Candidate): Promise<void> {
  const store = new Store(skill);
  const { adopted, rejected } = store.catalogue();
  const earlier = adopted.filter(({ id }) => id !== candidate.id);
  await move(skill, candidate.base, candidate.id);
  store.update({ adopted: [...earlier, candidate], rejected: rejected.filter((id) => id !== candidate.id) });
}

async function move(skill: Skill, from: string, to: string): Promise<void> {
  const conflicts = await moveSkill(skill, { from, to });
  if (conflicts.length === 0) return;
  const message = `Nothing was changed: ${listSome(conflicts)} has been edited in the same places since.`;
  throw new PawlError("usage", message, `Copy what you want from ${new Store(skill).pathOf(to)}.`);
}

/** The candidate's rounds under a new verdict, or one round for it if learning.md has lost them. */
function recordsOf(skill: Skill, { id, run, summary }: Candidate, verdict: RoundRecord["verdict"]): RoundRecord[] {
  const rounds = readLearning(skill).rounds.filter(({ candidate }) => candidate === id);
  const lost = { ...BLANK_RECORD, run, round: 1, tried: summary, candidate: id };
  const hasCompany = (one: Pick<RoundRecord, "run">): boolean =>
    rounds.some((other) => other !== one && other.run === one.run);
  return (rounds.length > 0 ? rounds : [lost]).map((round) => ({
    ...round,
    verdict: verdict === "proven" && hasCompany(round) ? "proven together" : verdict,
  }));
}
