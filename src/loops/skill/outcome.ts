import type { NextCommand, Outcome } from "../../api.ts";
import { count, listSome, oneLine } from "../../system/text.ts";
import { passRateOf, scoresByEval } from "./figures.ts";
import { commandWith, type SkillInput, sameCommandWith } from "./input.ts";
import { figuresByArm } from "./publication.ts";
import type { Candidate } from "./result.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { describeFault, percent } from "./wording.ts";

/** Whatever a run found, it is done, unless it could measure nothing at all. */
export function outcomeOf(study: Study, stop: Stop): Outcome {
  const { input, lab, lineage } = study;
  if (stop === "broken") {
    const last = lab.trials.findLast(({ fault }) => fault);
    return {
      status: "failed",
      reason: `The measurement is broken, so there is no verdict. ${last ? oneLine(describeFault(last), 400) : ""}`,
      isFinal: true,
      next: [{ command: sameCommandWith(input), purpose: "start again once that is mended" }],
    };
  }
  if (stop === "measured") {
    const next = [{ command: sameCommandWith(input), purpose: "improve it" }];
    return { status: "done", reason: `${study.measurement?.conclusion}`, next };
  }
  const { adoptions, editedPaths } = lineage;
  const result = adoptions > 0 ? `Adopted ${count(adoptions, "proven candidate")}.` : "Nothing was adopted.";
  const why = explain(study, editedPaths.length > 0 ? "edited" : stop);
  const caveat = caveatOf(study);
  const measure = { command: sameCommandWith(input, "--measure"), purpose: "settle whether the skill helps at all" };
  const next = [...(caveat ? [measure] : []), ...nextOf(study, stop)];
  return { status: "done", reason: `${caveat} ${result} ${why}`.trim(), next };
}

/** An edit can be proven better than a skill that is worse than none. */
function caveatOf(study: Study): string {
  const { withSkill, withoutSkill } = figuresByArm(study);
  if (study.lineage.adoptions === 0 || !withSkill || !withoutSkill) return "";
  const [own, without] = [withSkill.passRate.value, withoutSkill.passRate.value];
  if (without <= own || percent(without) === percent(own)) return "";
  const sample = `${count(withoutSkill.trials, "trial")} of ${count(withoutSkill.evals, "eval")}`;
  return `The agent still did better without the skill: ${percent(without)} in ${sample}, against ${percent(own)} with it.`;
}

function explain(study: Study, stop: Exclude<Stop, "broken" | "measured">): string {
  const { run, plan, lab, lineage, tightestFlag } = study;
  const { incumbent, candidates, adoptions, editedPaths } = lineage;
  const passed = count(scoresByEval(lab.trialsOf(incumbent)).size, "eval");
  return {
    retested: adoptions > 0 ? "" : `The candidate is ${candidates[0]?.verdict}.`,
    "few-evals": "To improve a skill, pawl needs evals that it can grade both to learn from and to hold out.",
    "too-easy": `The skill ${adoptions > 0 ? "now " : ""}passes all ${passed} that it ran: they are too easy to show a further gain. Add harder ones.`,
    "no-room": `The skill ${adoptions > 0 ? "now " : ""}passes ${percent(passRateOf(lab.trialsOf(incumbent)))}, which leaves no room for a gain that this budget could prove. Add harder evals, aimed at what it gets wrong, or raise ${tightestFlag}.`,
    "nothing-to-learn": "Only held-out evals still fail, and the improver may not see those. Add more like them.",
    "no-ideas": "The improver has no more ideas.",
    refusals: "The improver's last edits were all refused.",
    edited: `A candidate is proven, but you edited ${listSome(editedPaths)} meanwhile, and nothing of yours was overwritten.`,
    trials: `What ${tightestFlag} leaves is too little for ${study.roundLog.rounds.length > 1 ? "another" : "an"} edit and its proof.`,
    finalists: `The run has tested the ${count(plan.finalists, "finalist")} that its budget allows${adoptions > 0 ? "" : `, and the last is ${candidates.at(-1)?.verdict}`}.`,
    rounds: `The limit of ${count(run.limits.maxRounds, "round")} was reached.`,
  }[stop];
}

function nextOf({ input, subject, lineage }: Study, stop: Stop): NextCommand[] {
  const undo = { command: commandWith(input, "--undo"), purpose: "bring the old version back" };
  // No later run may try an earlier one's edit again, so this is the only way on for it.
  const earlier = subject.waiting.filter(({ id, wins, losses }) => wins > losses && id !== input.retest?.id);
  const saved = [...earlier, ...lineage.candidates].findLast(
    ({ base, wins, losses }) => base === lineage.incumbent.id && wins >= losses,
  );
  const again = stop === "retested" ? [{ command: sameCommandWith(input), purpose: "improve it further" }] : [];
  return [...(lineage.adoptions > 0 ? [undo, ...again] : []), ...(saved ? waysOn(input, saved) : [])];
}

function waysOn(input: SkillInput, { id, verdict }: Candidate): NextCommand[] {
  const adopt = commandWith(input, "--adopt", id);
  if (verdict === "proven") return [{ command: adopt, purpose: "merge the candidate with your edits" }];
  const prove = commandWith(input, ...input.agentFlags, "--prove", id);
  return [
    { command: prove, purpose: "add a whole run's trials to the saved candidate's evidence" },
    { command: adopt, purpose: "install it unproven" },
  ];
}
