import { type Casting, PawlError, type Task } from "../../api.ts";
import { resolveCommit } from "../../workspace/project-copy.ts";
import { graderRole } from "./grader.ts";
import type { SkillInput } from "./input.ts";
import type { Candidate } from "./result.ts";
import { type ExaminedSkill, examine, type SkillVersion } from "./source/examine.ts";
import { contentId, textOf } from "./source/files.ts";
import type { Skill } from "./source/skill.ts";
import { adoptProven } from "./store/adoption.ts";
import { recordRounds } from "./store/learning.ts";
import type { RoundRecord } from "./store/learning-text.ts";
import { removePointer } from "./store/pointer.ts";
import { type SavedEvidence, Store } from "./store/store.ts";
import { trialRole } from "./trial.ts";

/** The skill under study, as the run found it. */
export interface Subject extends ExaminedSkill {
  /** Who plays the trials. */
  player: string;
  /** ISO time. */
  at: string;
  /** What earlier runs left unproven for this very version. */
  waiting: Candidate[];
  /** The id of what a pair depends on, apart from the candidate: the skill, the evals, their split and the agents. */
  conditions: string;
  /** A candidate that an earlier run left on its way to a proof, which this one takes up unasked. */
  promising: (Candidate & SkillVersion) | null;
  /** The pairs that the candidate to be retested has had, if they were drawn under the same conditions. */
  evidence: SavedEvidence | null;
  /** What this run has saved, before a restart, and how many of those it adopted. */
  own: { candidates: Candidate[]; adoptions: number };
}

type ExamineRequest = Pick<SkillInput, "skill" | "ofTriggers" | "onlyMeasures" | "seed" | "retest"> & { run: string };

export const examineTask: Task<ExamineRequest, Subject> = {
  name: "examine-skill",
  async run({ skill, ofTriggers, onlyMeasures, seed, retest, run }, { project, castingOf }) {
    const examined = examine(skill, ofTriggers);
    const store = new Store(skill);
    const { candidates, adopted, rejected } = store.catalogue();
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
      ({ id, base, verdict }) =>
        base === examined.version.id && verdict === "inconclusive" && (id === retest?.id || !rejected.includes(id)),
    );
    const players = [casting, castingOf(graderRole)].map(({ agent, model }) => [agent, model]);
    const { version, material, evals } = examined;
    const conditions = contentId([JSON.stringify([version.id, material, evals, seed, players])]);
    const evidenceOf = (wanted: Candidate): SavedEvidence | null => {
      const saved = waiting.some(({ id }) => id === wanted.id) ? store.evidenceOf(wanted.id) : undefined;
      return saved?.conditions === conditions ? saved : null;
    };
    const wasUndone = ({ id }: Candidate): boolean =>
      examined.learning.rounds.findLast(({ candidate }) => candidate === id)?.verdict === "undone";
    const isFresh = !onlyMeasures && !retest && own.candidates.length === 0;
    const rising = isFresh ? waiting.findLast((one) => evidenceOf(one)?.isRising && !wasUndone(one)) : undefined;
    const promising = rising ? { ...rising, text: textOf(store.files(rising.id).get(skill.main)) } : null;
    const retested = retest ?? promising;
    const evidence = retested && evidenceOf(retested);
    const player = casting.model ?? casting.agent;
    return { ...examined, player, at: new Date().toISOString(), waiting, conditions, promising, evidence, own };
  },
};

/** What the agent lacks for trials in isolation, as warnings for the person. */
function isolationGaps({ sandbox, isolationGap }: Casting): string[] {
  const unconfined = "With no sandbox, trials run any command as you, and could go looking for the answers.";
  return [sandbox !== "on" && unconfined, isolationGap].filter((gap) => typeof gap === "string");
}

/** Saves a finalist, and installs it if it is proven. Gives the person's edits, if those stood in the way. */
export const settleTask: Task<{ skill: Skill; candidate: Candidate; evidence: SavedEvidence }, string[]> = {
  name: "settle-candidate",
  async run({ skill, candidate, evidence }) {
    const store = new Store(skill);
    store.saveEvidence(candidate.id, evidence);
    store.saveCandidate(candidate);
    return candidate.verdict === "proven" ? adoptProven(skill, candidate) : [];
  },
};

export const recordTask: Task<{ skill: Skill; rounds: RoundRecord[] }, null> = {
  name: "record-learning",
  async run({ skill, rounds }, { secrets }) {
    recordRounds(skill, secrets.maskData(rounds));
    removePointer(skill);
    return null;
  },
};
