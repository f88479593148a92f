import { fewestPairs, smallestProvableGain } from "../../judging/gate-power.ts";
import { MINUTE } from "../../system/duration.ts";
import { count } from "../../system/text.ts";
import { armsOf } from "./plan.ts";
import type { Study } from "./study.ts";
import { points } from "./wording.ts";

/** Fewer would let a proof rest on a quirk of one or two tasks. */
const ADVISED_HELD_OUT = 4;

/** What is known before any trial. */
export function tellLimits(study: Study): void {
  const { run, subject } = study;
  for (const [index, warning] of subject.warnings.entries()) run.tell(`examine/${index}`, "warning", warning);
  run.tell("plan", "info", `At most ${describeCalls(study)}. The first trials show how many the limits allow.`);
}

/** The plan, once the price of a trial is known. */
export function tellBudget(study: Study): void {
  const { run, input, plan, subject, budget, lab, improves } = study;
  const trials = improves || input.retest ? plan.maxTrials : plan.measurements * armsOf(input);
  const edits = improves ? Math.max(plan.screens, 1) : 0;
  const more = Math.max(trials - lab.trials.length, 0);
  // Where a limit binds, further edits are paid for with trials.
  const paidEdits = plan.maxTrials < study.trialLimit ? Math.min(edits, 1) : edits;
  const price = budget.priceOf("trial", "costUsd");
  const minutes = count(Math.ceil(budget.totalAfter("workMs", more, paidEdits) / MINUTE), "minute");
  const cost = `$${budget.totalAfter("costUsd", more, paidEdits).toFixed(2)}`;
  const total = price > 0 ? `${cost} and ${minutes}, at $${price.toFixed(2)} a trial` : minutes;
  const work = `${count(trials, "trial")}${improves ? ` and ${edits > 1 ? "up to " : ""}${count(edits, "edit")}` : ""}`;
  const mayGoOn = input.onlyMeasures && !input.ofTriggers && plan.maxTrials - trials >= 2;
  const further = mayGoOn ? ` Up to ${plan.maxTrials - trials} more follow while the answer is open.` : "";
  run.tell("plan/budget", "info", `Plan: ${work}, for about ${total}.${further}`);

  if (improves) tellSplit(study);
  else if (!input.retest && plan.measurements < subject.evals.length) {
    const share = `${plan.measurements} of the ${subject.evals.length} evals`;
    run.tell("plan/part", "warning", `The budget is enough to measure only ${share}.`);
  }
  if (!improves && !(input.ofTriggers && input.onlyMeasures)) tellProvableGain(study);
}

export function tellProvableGain(study: Study): void {
  const { run, plan, subject, improves, marks, tightestFlag } = study;
  const pairs = (plan.gatePairs || (improves ? 0 : plan.measurements)) + (subject.evidence?.pairs.length ?? 0);
  const fewest = fewestPairs(plan.finalists, marks);
  // The first few trials of any other run say too little of the rate to start from.
  study.smallestGain = improves
    ? study.provableGain(pairs)
    : smallestProvableGain({ finalists: plan.finalists, maxPairs: pairs }, { marks });
  if (pairs < fewest) {
    const need = `even one that wins every time needs ${2 * fewest} trials of its own`;
    run.tell("plan/gain", "warning", `These trials are too few to prove any gain: ${need}. Raise ${tightestFlag}.`);
  } else if (study.smallestGain !== null) {
    const gain = points(study.smallestGain);
    run.tell("plan/gain", "info", `The smallest gain that this can be expected to prove is ${gain}.`);
  }
}

function describeCalls({ run, subject, improves, trialLimit: trials }: Study): string {
  const isGraded = subject.evals.some(({ check, shouldTrigger }) => check === null && shouldTrigger === null);
  const edits = improves ? run.limits.maxRounds : 0;
  const parts = [
    count(trials, "trial"),
    isGraded && "a grader for each with no check",
    improves && count(edits, "edit"),
  ];
  return `${count(trials * (isGraded ? 2 : 1) + edits, "call")} (${parts.filter(Boolean).join(", ")})`;
}

function tellSplit({ run, input, plan }: Study): void {
  const { learning, heldOut, measurements, gatePairs } = plan;
  const evals = `${count(learning.length, "eval")} to learn from and ${heldOut.length} held out`;
  const trials = `${count(measurements * armsOf(input), "trial")} measure, and ${2 * gatePairs} are kept for the gate`;
  run.tell("plan/split", "info", `${evals}, by seed ${input.seed}. ${trials}.`);
  if (heldOut.length >= ADVISED_HELD_OUT) return;
  run.tell("plan/few", "warning", "With so few held-out evals, a proof says little about other tasks.");
}
