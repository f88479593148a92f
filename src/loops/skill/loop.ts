import { defineLoop, type Loop, type Outcome, type Run } from "../../api.ts";
import { firstRoundOf } from "../../judging/rounds.ts";
import { awaitingReview, draftEvals, evalWriterRole } from "./eval-writer.ts";
import { graderRole } from "./grader.ts";
import { improverRole, improverVenue, propose } from "./improver.ts";
import type { SkillInput } from "./input.ts";
import { completeComparison, measure } from "./measure.ts";
import { outcomeOf } from "./outcome.ts";
import { prove, retest } from "./prove.ts";
import { publish } from "./publication.ts";
import { skillFields, unmeasured } from "./result.ts";
import { isPromising, screen } from "./screen.ts";
import { type Stop, whyStop } from "./stops.ts";
import { Study } from "./study.ts";
import { examineTask } from "./tasks.ts";
import { trialRole, trialVenue } from "./trial.ts";

export const skillLoop: Loop<SkillInput> = defineLoop({
  name: "skill",
  roles: (input) => [trialRole, graderRole, evalWriterRole, ...(input.onlyMeasures ? [] : [improverRole])],
  tasks: [trialVenue, improverVenue],
  needsWorkspace: false,
  run: studySkill,
});

/** Measures a skill with and without, then improves it, and keeps only what the gate proves. */
async function studySkill(run: Run, input: SkillInput): Promise<Outcome> {
  const earlier = (await run.saved("skill.json", skillFields)) ?? unmeasured(input.skill.path);
  run.fields = earlier;
  const { skill, ofTriggers, onlyMeasures, seed } = input;
  const request = { skill, ofTriggers, onlyMeasures, seed, retest: input.retest, run: run.id };
  let subject = await run.step("examine", examineTask, request);
  if (subject.evals.length === 0) {
    await draftEvals(run, input, subject);
    if (!input.trustsDrafts) return awaitingReview(input, subject);
    subject = await run.step("examine/drafted", examineTask, request);
  }

  const retested = input.retest ?? subject.promising;
  const study = new Study(run, { ...input, retest: retested }, subject, earlier);
  try {
    if (retested && subject.own.candidates.length > 0) return outcomeOf(study, "retested");
    if (retested) return outcomeOf(study, await retest(study, retested));
    const stop = (await measure(study)) ?? (await improve(study));
    await completeComparison(study);
    return outcomeOf(study, stop);
  } finally {
    publish(study);
  }
}

/** Edits that pass the cheap screen pile up in a draft, until together they are worth the gate's price. */
async function improve(study: Study): Promise<Stop> {
  // After a restart, a round that learning.md tells of keeps its place there.
  const recorded = study.roundLog.rounds.map(({ round }) => round + 1);
  for (let round = Math.max(firstRoundOf(study.run), ...recorded); ; round++) {
    let stop = await whyStop(study, round);
    if (!stop) {
      publish(study);
      study.run.startRound(round);
      const proposal = await propose(study, round);
      if (proposal.kind === "edit") await screen(study, round, proposal);
      if (proposal.kind === "none") stop = "no-ideas";
    }
    if (study.lineage.pile.length > 0 && (stop || isPromising(study))) await prove(study);
    await study.roundLog.save(`round/${round}/record`);
    if (stop) return stop;
  }
}
