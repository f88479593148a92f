import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../../agents/index.ts";
import type { AgentProfile, InstructionChoice, Instructions } from "../../../agents/profile.ts";
import { withBlock } from "../../../system/marked-block.ts";
import { readBytes } from "./bytes.ts";
import { isGlobal, type Place } from "./place.ts";

export type ReachableAgent = Instructions & Pick<AgentProfile, "type" | "storage">;

/** The agents whose instructions pawl can write to, the most usual first. */
export const REACHABLE_AGENTS: ReachableAgent[] = AGENTS.flatMap(({ type, storage, instructions }) =>
  instructions ? { ...instructions, type, storage } : [],
);

/** The files that these agents read at the start of a session. None is a new one that would hide another. */
export function instructionFiles(place: Place, agents: readonly ReachableAgent[], shared: boolean): string[] {
  const files = new Set<string>();
  for (const agent of agents.toSorted((a, b) => a.order - b.order)) {
    const { read, usual } = choiceOf(agent, place, shared);
    const file = read.find((path) => existsSync(path) || files.has(path)) ?? usual;
    files.add(file);
    if (agent.personalFile && agent.overlooks?.(file, place.home)) files.add(join(place.home, agent.personalFile));
  }
  return [...files];
}

/** What the person has told their agents themselves, apart from pawl's block. */
export function ownInstructions(place: Place): string {
  const paths = REACHABLE_AGENTS.map((agent) => choiceOf(agent, place, true)).flatMap(({ read, usual }) => [
    ...read,
    usual,
  ]);
  const texts = [...new Set(paths)].map((path) => {
    try {
      return withBlock(readBytes(path), "", path).toString().trim();
    } catch {
      // It may be for an agent that is not in use. If not, the delivery says what is wrong with it.
      return "";
    }
  });
  return [...new Set(texts)].filter(Boolean).join("\n\n");
}

function choiceOf(agent: Instructions, place: Place, shared: boolean): InstructionChoice {
  if (isGlobal(place)) return agent.forUser();
  const { read, usual } = agent.inProject(place.home, shared);
  return { read: read.map((name) => join(place.home, name)), usual: join(place.home, usual) };
}
