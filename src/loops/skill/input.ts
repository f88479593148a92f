import { shellWord } from "../../system/shell.ts";
import type { Candidate } from "./result.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Skill } from "./source/skill.ts";

/** What the person asked of the skill loop. */
export interface SkillInput {
  skill: Skill;
  /** The skill as the person named it, for the commands that pawl suggests. */
  typedPath: string;
  /** Likewise `--agent` and `--model`: with another agent it would be another measurement. */
  agentFlags: string[];
  /** Work on when the description fires, not on what the instructions achieve. */
  ofTriggers: boolean;
  onlyMeasures: boolean;
  /** A saved candidate to send through the gate again, in place of any rounds. */
  retest: (Candidate & SkillVersion) | null;
  maxTrials: number | null;
  seed: number;
  /** Run drafted evals before the person has read them. */
  trustsDrafts: boolean;
}

export const DEFAULT_SEED = 1;

export function commandWith({ typedPath }: SkillInput, ...flags: string[]): string {
  return ["pawl", "skill", typedPath, ...flags].map(shellWord).join(" ");
}

/** The command that would put the same agent on the same evals, split in the same way. */
export function sameCommandWith(input: SkillInput, ...flags: string[]): string {
  const triggers = input.ofTriggers ? ["--triggers"] : [];
  const seed = input.seed === DEFAULT_SEED ? [] : ["--seed", `${input.seed}`];
  return commandWith(input, ...input.agentFlags, ...triggers, ...seed, ...flags);
}
