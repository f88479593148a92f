import { gainOf, isFailure, passRateOf } from "./figures.ts";
import type { Proposal } from "./improver.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/**
 * Runs the learning evals once with an edit, which joins the pile if it did better. That proves nothing: it only
 * keeps the gate's trials for edits that have a chance.
 */
export async function screen(study: Study, round: number, edit: Extract<Proposal, { kind: "edit" }>): Promise<void> {
  const { lab, learningEvals: evals } = study;
  const before = lab.trialsOf(study.draft, evals);
  const after = await lab.runAll(evals.map((task) => ({ task, version: edit.version })));
  const gain = gainOf(before, after);
  const passes = gain !== null && (gain > 0 || (gain === 0 && edit.isCut));

  const [was, is, without] = [before, after, lab.trialsOf(null, evals)].map((trials) => percent(passRateOf(trials)));
  const line = study.note({
    ...{ round, tried: edit.summary, edit: edit.id, withSkill: is, withoutSkill: without },
    verdict: gain === null ? "invalid" : passes ? "screened" : "dropped",
    evidence: gain === null ? "its trials broke" : `from ${was} to ${is} on the learning evals`,
  });
  study.tell(
    `round/${round}/screen`,
    passes ? "info" : "bad",
    `${passes ? "Passed the screen" : "Dropped"}: ${line.evidence}.`,
  );
  if (!passes) return;
  study.draft = edit.version;
  study.pile.push(line);
}

/** Whether the pile looks large enough to be proven, or can grow no further. */
export function isPromising({ lab, plan, incumbent, draft, learningEvals }: Study): boolean {
  const trials = lab.trialsOf(draft, learningEvals);
  const gain = gainOf(lab.trialsOf(incumbent, learningEvals), trials) ?? 0;
  return gain >= (plan.smallestGain ?? 1) || !trials.some(isFailure);
}
