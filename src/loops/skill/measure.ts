import { type Chance, dealt, seeded } from "../../evidence/chance.ts";
import type { ReadyEval } from "../../skills/fixtures.ts";
import { compareArms, countTriggers, type Measurement } from "./comparison.ts";
import { tellPlan, warnOfLimits } from "./forecast.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/** Runs the evals with the skill and without it. Says why the run ends there, if it does. */
export async function measure(study: Study): Promise<Stop | undefined> {
  const { job, plan, lab, incumbent } = study;
  tellPlan(study);
  study.run.tell("measure", "heading", "Measuring");
  // Where the budget cannot cover every eval, the improver's come first.
  const chance = seeded(job.seed, "measure");
  const evals = [plan.learning, plan.heldOut].flatMap((some) => dealt(some, some.length, chance));
  const tasks = [...evals, ...dealt(evals, plan.measurements, chance)].slice(0, plan.measurements);

  study.measurement = job.ofTriggers
    ? countTriggers(await lab.runEach(tasks, incumbent))
    : await runArms(study, tasks, chance);
  if (!study.measurement) return "broken";
  if (job.onlyMeasures) return "measured";

  const { lines, conclusion, withSkill, without } = study.measurement;
  for (const [index, line] of [...lines, conclusion].entries()) study.run.tell(`measure/${index}`, "info", line);
  warnOfLimits(study);
  study.note({
    round: 0,
    tried: job.ofTriggers ? "The description as it was" : "The skill as it was",
    withSkill: percent(withSkill.passRate.value),
    withoutSkill: percent(without?.passRate.value),
    verdict: "measured",
    evidence: conclusion,
  });
  await study.record("measure/record");
  return undefined;
}

async function runArms(
  { job, lab, incumbent }: Study,
  tasks: ReadyEval[],
  chance: Chance,
): Promise<Measurement | null> {
  const pairs = await lab.runPairs(tasks, null, incumbent, chance);
  const gradable = new Set(tasks.filter((task) => lab.canGrade(task)).map(({ id }) => id));
  const wanted = pairs.filter(({ task }) => gradable.has(task));
  return compareArms(lab.trials, wanted, !job.skill.isWorkflow);
}
