import { dealt, seeded } from "../../evidence/chance.ts";
import { fewestPairs } from "../../evidence/gate-power.ts";
import { count } from "../../system/text.ts";
import { compareArms, countTriggers } from "./comparison.ts";
import { armsOf } from "./plan.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { percent, points } from "./wording.ts";

/** Fewer would let a proof rest on a quirk of one or two tasks. */
const ADVISED_HELD_OUT = 4;

/** Runs the evals with the skill and without it. Says why the run ends there, if it does. */
export async function measure(study: Study): Promise<Stop | undefined> {
  const { job, plan, lab, incumbent } = study;
  tellPlan(study);
  study.tell("measure", "heading", "Measuring");
  // Where the budget cannot cover every eval, the improver's come first.
  const chance = seeded(job.seed, "measure");
  const evals = [plan.learning, plan.heldOut].flatMap((some) => dealt(some, some.length, chance));
  const tasks = [...evals, ...dealt(evals, plan.measurements, chance)].slice(0, plan.measurements);

  if (job.ofTriggers)
    study.measurement = countTriggers(await lab.runAll(tasks.map((task) => ({ task, version: incumbent }))));
  else {
    const pairs = await lab.runPairs(tasks, null, incumbent, chance);
    const gradable = new Set(evals.filter((task) => lab.canGrade(task)).map(({ id }) => id));
    study.measurement = compareArms(
      lab.trials,
      pairs.filter(({ task }) => gradable.has(task)),
      !job.skill.isWorkflow,
    );
  }
  if (!study.measurement) return "broken";
  if (job.onlyMeasures) return "measured";

  const { lines, conclusion, withSkill, without } = study.measurement;
  for (const [index, line] of [...lines, conclusion].entries()) study.tell(`measure/${index}`, "info", line);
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

/** What the run will cost at most, and what it can show for that. */
export function tellPlan(study: Study): void {
  const { job, plan, found, run } = study;
  const { learning, heldOut, measurements, gatePairs, finalists, smallestGain } = plan;
  for (const [index, warning] of found.warnings.entries()) study.tell(`warning/${index}/skill`, "warning", warning);

  const improves = !job.onlyMeasures && !job.retest && learning.length > 0;
  const measuring = measurements * armsOf(job);
  const trials = improves || job.retest ? plan.maxTrials : measuring;
  const isGraded = found.evals.some(({ check, shouldTrigger }) => check === null && shouldTrigger === null);
  const rounds = improves ? run.charter.limits.maxRounds : 0;
  const calls = [
    count(trials, "trial"),
    isGraded && "a grader for each that has no check",
    improves && count(rounds, "edit"),
  ].filter(Boolean);
  study.tell(
    "plan",
    "heading",
    `Plan: at most ${count(trials * (isGraded ? 2 : 1) + rounds, "call")} (${calls.join(", ")})`,
  );
  if (improves) {
    const split = `${count(learning.length, "eval")} to learn from and ${heldOut.length} held out, by seed ${job.seed}.`;
    study.tell(
      "plan/split",
      "info",
      `${split} ${count(measuring, "trial")} measure, and ${2 * gatePairs} are kept for the gate.`,
    );
    if (heldOut.length < ADVISED_HELD_OUT) {
      study.tell("plan/few", "warning", "With so few held-out evals, a proof says little about other tasks.");
    }
  }

  if (job.ofTriggers && job.onlyMeasures) return;
  if (smallestGain !== null) {
    study.tell("plan/gain", "info", `The smallest gain that this can be expected to prove is ${points(smallestGain)}.`);
  } else {
    const need = `even one that wins every time needs ${2 * fewestPairs(finalists)} trials of its own`;
    study.tell("plan/gain", "warning", `These trials are too few to prove any gain: ${need}. Raise --max-trials.`);
  }
}
