import { type Casting, PawlError, type Task } from "../../api.ts";
import { resolveCommit } from "../../workspace/project-copy.ts";
import type { SkillInput } from "./input.ts";
import type { Candidate } from "./result.ts";
import { type ExaminedSkill, examine } from "./source/examine.ts";
import type { Skill } from "./source/skill.ts";
import { adoptProven } from "./store/adoption.ts";
import { pointToLessons } from "./store/install.ts";
import { recordRounds } from "./store/learning.ts";
import type { RoundRecord } from "./store/learning-text.ts";
import { Store } from "./store/store.ts";
import { trialRole } from "./trial.ts";

/** The skill under study, as the run found it. */
export interface Subject extends ExaminedSkill {
  /** Who plays the trials. */
  player: string;
  /** ISO time. */
  at: string;
  /** What earlier runs left unproven for this very version. */
  waiting: Candidate[];
  /** What this run has saved, before a restart, and how many of those it adopted. */
  own: { candidates: Candidate[]; adoptions: number };
}

export const examineTask: Task<Pick<SkillInput, "skill" | "ofTriggers" | "retest"> & { run: string }, Subject> = {
  name: "examine-skill",
  async run({ skill, ofTriggers, retest, run }, { project, castingOf }) {
    const examined = examine(skill, ofTriggers);
    const { candidates, adopted } = new Store(skill).catalogue();
    const isOwn = (candidate: Candidate): boolean => candidate.run === run;
    const own = { candidates: candidates.filter(isOwn), adoptions: adopted.filter(isOwn).length };
    if (retest && own.candidates.length === 0 && retest.base !== examined.version.id) {
      const isInstalled = retest.id === examined.version.id;
      const problem = isInstalled
        ? `Candidate ${retest.id} is installed, so there is nothing to test it against.`
        : `The skill has changed since candidate ${retest.id} was made from it.`;
      throw new PawlError("usage", problem, isInstalled ? "Take it out first, with --undo." : undefined);
    }
    // A branch may move while the run goes on.
    for (const one of examined.evals) one.commit &&= await resolveCommit(project, one.commit, `Eval ${one.id}`);
    const casting = castingOf(trialRole);
    examined.warnings.push(...isolationGaps(casting));
    const waiting = candidates.filter(
      ({ base, verdict }) => base === examined.version.id && verdict === "inconclusive",
    );
    return { ...examined, player: casting.model ?? casting.agent, at: new Date().toISOString(), waiting, own };
  },
};

/** What the agent lacks for trials in isolation, as warnings for the person. */
function isolationGaps({ sandbox, isolationGap }: Casting): string[] {
  const unconfined = "With no sandbox, trials run any command as you, and could go looking for the answers.";
  return [sandbox !== "on" && unconfined, isolationGap].filter((gap) => typeof gap === "string");
}

/** Saves a finalist, and installs it if it is proven. Gives the person's edits, if those stood in the way. */
export const settleTask: Task<{ skill: Skill; candidate: Candidate }, string[]> = {
  name: "settle-candidate",
  async run({ skill, candidate }) {
    new Store(skill).saveCandidate(candidate);
    return candidate.verdict === "proven" ? adoptProven(skill, candidate) : [];
  },
};

export const recordTask: Task<{ skill: Skill; rounds: RoundRecord[]; version: string }, null> = {
  name: "record-learning",
  async run({ skill, rounds, version }, { secrets }) {
    recordRounds(skill, secrets.maskData(rounds));
    pointToLessons(skill, version);
    return null;
  },
};
