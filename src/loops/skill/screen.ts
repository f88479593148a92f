import { gainOf, isFailure, onSharedEvals, passRateOf, scoresByEval } from "./figures.ts";
import type { ProposedEdit } from "./improver.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Study } from "./study.ts";
import { percent } from "./wording.ts";

/** A good edit can trail by this much through one lucky run of the draft. */
const CLOSE = -0.25;

/**
 * Runs the learning evals with an edit, which joins the pile if it did better. That proves nothing: it only keeps
 * the gate's trials for edits that have a chance. Where the budget has one edit only, that goes to the gate as it is.
 */
export async function screen(study: Study, round: number, edit: ProposedEdit): Promise<void> {
  const { run, lab, lineage, roundLog, learningEvals: evals } = study;
  const { draft } = lineage;
  lineage.addDraft(round, edit.version);
  if (study.plan.screens === 0 && lineage.pile.length === 0) {
    lineage.addEdit(edit.version, roundLog.write({ round, tried: edit.summary, verdict: "proposed", edit: edit.id }));
    return;
  }
  await lab.runEach(evals, edit.version);
  if (isCloseCall(study, edit.version) && study.canSpare(2 * evals.length)) {
    await lab.runEach(evals, edit.version, draft);
  }

  const [before, after] = [lab.trialsOf(draft, evals), lab.trialsOf(edit.version, evals)];
  const gain = gainOf(before, after);
  const passes = gain !== null && (gain > 0 || (gain === 0 && edit.isCut));
  // A small budget leaves some evals out of the first measurement, and only like may be compared with like.
  const shared = [...scoresByEval(onSharedEvals([before, after]).flat()).keys()];
  const rateOf = (version: SkillVersion | null): string => percent(passRateOf(lab.trialsOf(version, shared)));
  const [was, is] = [rateOf(draft), rateOf(edit.version)];
  const record = roundLog.write({
    round,
    tried: edit.summary,
    withSkill: is,
    withoutSkill: rateOf(null),
    verdict: gain === null ? "invalid" : passes ? "screened" : "dropped",
    evidence: gain === null ? "its trials broke" : `from ${was} to ${is} on the learning evals`,
    edit: edit.id,
  });

  const key = `round/${round}/screen`;
  if (passes) {
    run.tell(key, "info", `Passed the screen: ${record.evidence}.`);
    lineage.addEdit(edit.version, record);
  } else {
    run.tell(key, "bad", `Dropped: ${record.evidence}.`);
  }
}

/** Whether the pile looks large enough to be proven, or can grow no further. */
export function isPromising({ lab, smallestGain, lineage, learningEvals }: Study): boolean {
  const trials = lab.trialsOf(lineage.draft, learningEvals);
  const gain = gainOf(lab.trialsOf(lineage.incumbent, learningEvals), trials) ?? 0;
  return gain >= (smallestGain ?? 1) || !trials.some(isFailure);
}

/** Level or just behind, though better on some eval: chance may have decided it. */
function isCloseCall({ lab, lineage, learningEvals }: Study, edited: SkillVersion): boolean {
  const [before, after] = [lab.trialsOf(lineage.draft, learningEvals), lab.trialsOf(edited)];
  const gain = gainOf(before, after) ?? CLOSE;
  return gain <= 0 && gain > CLOSE && after.some((trial) => (gainOf(before, [trial]) ?? 0) > 0);
}
