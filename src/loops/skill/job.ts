import type { Version } from "../../skills/examine.ts";
import type { Skill } from "../../skills/skill.ts";
import type { Candidate } from "../../skills/store.ts";

/** What the person asked of the skill loop. */
export interface Job {
  skill: Skill;
  /** The skill as the person named it, for the commands that pawl suggests. */
  typed: string;
  /** Likewise `--agent` and `--model`: with another agent it would be another measurement. */
  casting: string[];
  /** Work on when the description fires, not on what the instructions achieve. */
  ofTriggers: boolean;
  onlyMeasures: boolean;
  /** A saved candidate to send through the gate again, in place of any rounds. */
  retest: (Candidate & Version) | null;
  maxTrials: number | null;
  seed: number;
  /** Run drafted evals before the person has read them. */
  trustsDrafts: boolean;
}

export const DEFAULT_SEED = 1;
