import { type Chance, dealt, seeded } from "../../judging/chance.ts";
import { compareArms, countTriggers, type Measurement } from "./comparison.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import { tellPlan, warnOfLimits } from "./forecast.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/** Runs the evals with the skill and without it. Says why the run ends there, if it does. */
export async function measure(study: Study): Promise<Stop | undefined> {
  const { run, input, subject, plan, lab, logbook } = study;
  tellPlan(study);
  run.tell("measure", "heading", "Measuring");
  // Where the budget cannot cover every eval, the improver's come first.
  const chance = seeded(input.seed, "measure");
  const firstPass = [plan.learning, plan.heldOut].flatMap((some) => dealt(some, some.length, chance));
  const evals = [...firstPass, ...dealt(firstPass, plan.measurements, chance)].slice(0, plan.measurements);

  study.measurement = input.ofTriggers
    ? countTriggers(await lab.runEach(evals, subject.version))
    : await runArms(study, evals, chance);
  if (!study.measurement) return "broken";
  if (input.onlyMeasures) return "measured";

  const { lines, conclusion, withSkill, without } = study.measurement;
  for (const [index, line] of [...lines, conclusion].entries()) run.tell(`measure/${index}`, "info", line);
  warnOfLimits(study);
  logbook.write({
    round: 0,
    tried: input.ofTriggers ? "The description as it was" : "The skill as it was",
    withSkill: percent(withSkill.passRate.value),
    withoutSkill: percent(without?.passRate.value),
    verdict: "measured",
    evidence: conclusion,
  });
  await study.record("measure/record");
  return undefined;
}

async function runArms(
  { input, subject, lab }: Study,
  evals: ReadyEval[],
  chance: Chance,
): Promise<Measurement | null> {
  const pairs = await lab.runPairs(evals, null, subject.version, chance);
  const gradable = new Set(evals.filter((one) => lab.canGrade(one)).map(({ id }) => id));
  const wanted = pairs.filter(({ task: id }) => gradable.has(id));
  return compareArms(lab.trials, wanted, !input.skill.isWorkflow);
}
