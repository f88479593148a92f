import { fewestPairs } from "../../evidence/gate-power.ts";
import { mean } from "../../evidence/interval.ts";
import { count } from "../../system/text.ts";
import { armsOf } from "./plan.ts";
import type { Study } from "./study.ts";
import { points } from "./wording.ts";

/** Fewer would let a proof rest on a quirk of one or two tasks. */
const ADVISED_HELD_OUT = 4;

/** What the run will cost at most, and what it can show for that. */
export function tellPlan(study: Study): void {
  const { job, plan, found, run } = study;
  const { learning, heldOut, measurements, gatePairs, finalists, smallestGain } = plan;
  for (const [index, warning] of found.warnings.entries()) study.tell(`examine/${index}`, "warning", warning);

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

/** The plan counts trials. Once their price is known, another limit may turn out to come first. */
export function warnOfLimits(study: Study): void {
  const { run, plan, lab } = study;
  const { maxCost, maxTokens, maxTime, concurrency } = run.charter.limits;
  const reachOf = (limit: number | null, amounts: number[]): number => Math.floor((limit ?? Infinity) / mean(amounts));
  const reaches = {
    "--max-cost": reachOf(
      maxCost,
      lab.trials.map(({ costUsd }) => costUsd ?? 0),
    ),
    "--max-tokens": reachOf(
      maxTokens,
      lab.trials.map(({ tokens }) => tokens),
    ),
    "--max-time": reachOf(
      maxTime * concurrency,
      lab.trials.map(({ ms }) => ms),
    ),
  };
  for (const [flag, reach] of Object.entries(reaches).filter(([, trials]) => trials < plan.maxTrials)) {
    const text = `At this rate ${flag} stops the run within ${count(reach, "trial")}. \`pawl resume ${flag} …\` goes on from there.`;
    study.tell(`limits/${flag}`, "warning", text);
  }
}
