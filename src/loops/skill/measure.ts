import { dealt, seeded } from "../../judging/chance.ts";
import type { Pair } from "../../judging/gate.ts";
import { compareArms, countTriggers, type Measurement, worthOf } from "./comparison.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import { tellBudget, tellLimits, tellProvableGain } from "./forecast.ts";
import { measuringOrder, unmeasuredOf } from "./plan.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/** In a run that improves, more could take from the gate before the price is known. */
const MOST_TO_LEARN_THE_PRICE = 4;
/** Below this evidence either way, further pairs are unlikely to settle whether the skill helps. */
const WORTH_GOING_ON = 0.5;

/** Runs the evals with the skill and without it. Says why the run ends there, if it does. */
export async function measure(study: Study): Promise<Stop | undefined> {
  const { run, input, subject, lab, roundLog } = study;
  tellLimits(study);
  run.tell("measure", "heading", "Measuring");
  study.measurement = await runMeasurement(study);
  if (!study.measurement) return "broken";
  if (input.onlyMeasures) return "measured";

  const { lines, conclusion, withSkill, without } = study.measurement;
  for (const [index, line] of [...lines, conclusion].entries()) run.tell(`measure/${index}`, "info", line);
  if (study.improves) {
    await lab.runEach(unmeasuredOf(study.plan, study.plan.measurements, input.seed), subject.version);
    tellProvableGain(study);
  }
  roundLog.write({
    round: 0,
    tried: input.ofTriggers ? "The description as it was" : "The skill as it was",
    withSkill: percent(withSkill.passRate.value),
    withoutSkill: percent(without?.passRate.value),
    verdict: "measured",
    evidence: conclusion,
  });
  await roundLog.save("measure/record");
  return undefined;
}

async function runMeasurement(study: Study): Promise<Measurement | null> {
  const { input, subject, lab } = study;
  const chance = seeded(input.seed, "measure");
  const firstPass = measuringOrder(study.plan, input.seed);
  const evals = [...firstPass, ...dealt(firstPass, study.trialLimit, chance)];
  const pairs: Pair[] = [];
  let done = 0;
  const measureUpTo = async (amount: number): Promise<void> => {
    const next = evals.slice(done, amount).filter((one) => lab.canGrade(one));
    done = Math.max(done, amount);
    if (input.ofTriggers) await lab.runEach(next, subject.version);
    else pairs.push(...(await lab.runPairs(next, null, subject.version, chance)));
  };
  const gradablePairs = (): Pair[] => {
    const gradable = new Set(firstPass.filter((one) => lab.canGrade(one)).map(({ id }) => id));
    return pairs.filter(({ task }) => gradable.has(task));
  };

  const atOnce = lab.pairsAtOnce * (input.ofTriggers ? 2 : 1);
  await measureUpTo(Math.min(study.plan.measurements, atOnce, study.improves ? MOST_TO_LEARN_THE_PRICE : Infinity));
  study.replan();
  tellBudget(study);
  await measureUpTo(study.plan.measurements);
  if (input.ofTriggers) return countTriggers(lab.trials);

  // The answer is all that such a run is for, and the gate may be asked after every pair.
  while (input.onlyMeasures && lab.trialsLeft >= 2 && done < evals.length && isOpen(gradablePairs()))
    await measureUpTo(done + atOnce);
  return compareArms(lab.trials, gradablePairs(), !input.skill.isWorkflow);
}

function isOpen(pairs: readonly Pair[]): boolean {
  const { verdict, wins, losses, ties, forGain, forHarm } = worthOf(pairs);
  const differs = wins + losses > ties / 10;
  return verdict === "inconclusive" && differs && Math.max(forGain, forHarm) > WORTH_GOING_ON;
}

/** After an adoption, gives the arm without the skill the evals that it lacks, so that the two can be compared. */
export async function completeComparison({ subject, lab, lineage, measurement }: Study): Promise<void> {
  if (lineage.adoptions === 0 || !measurement?.without) return;
  const hasRun = (one: ReadyEval, version: SkillVersion | null): boolean => lab.trialsOf(version, [one]).length > 0;
  await lab.runEach(
    subject.evals.filter((one) => hasRun(one, lineage.incumbent) && !hasRun(one, null)),
    null,
  );
}
