import type { NextCommand, Outcome } from "../../api.ts";
import { count, listSome, oneLine, shellWord } from "../../system/text.ts";
import { scoresByEval } from "./figures.ts";
import { DEFAULT_SEED, type Job } from "./job.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";

/** Whatever a run found, it is done, unless it could measure nothing at all. */
export function outcomeOf(study: Study, stop: Stop): Outcome {
  const { job, lab, adopted } = study;
  if (stop === "broken") {
    const { task, fault } = lab.trials.findLast((trial) => trial.fault) ?? {};
    return {
      status: "failed",
      reason: `The measurement is broken, so there is no verdict. Eval ${task?.id}: ${oneLine(fault?.reason ?? "", 400)}`,
      isFinal: true,
      next: [{ command: commandFor(job), purpose: "start again once that is mended" }],
    };
  }
  if (stop === "measured") {
    const next = [{ command: commandFor(job), purpose: "improve it" }];
    return { status: "done", reason: `${study.measurement?.conclusion}`, next };
  }
  const result = adopted.length > 0 ? `Adopted ${count(adopted.length, "proven candidate")}.` : "Nothing was adopted.";
  const why = explain(study, study.edited.length > 0 ? "edited" : stop);
  return { status: "done", reason: `${result} ${why}`.trim(), next: nextOf(study) };
}

/** The command that would work on the same evals, split in the same way. */
export function commandFor({ typed, casting, ofTriggers, seed }: Job, ...flags: string[]): string {
  const same = [...(ofTriggers ? ["--triggers"] : []), ...(seed === DEFAULT_SEED ? [] : ["--seed", `${seed}`])];
  return ["pawl skill", shellWord(typed), ...casting.map(shellWord), ...same, ...flags].join(" ");
}

function explain(
  { run, plan, lab, incumbent, candidates, adopted, edited }: Study,
  stop: Exclude<Stop, "broken" | "measured">,
): string {
  const passed = count(scoresByEval(lab.trialsOf(incumbent)).size, "eval");
  return {
    retested: adopted.length > 0 ? "" : `The candidate is ${candidates[0]?.verdict}.`,
    "few-evals": "To improve a skill, pawl needs evals that it can grade both to learn from and to hold out.",
    "too-easy": `The skill ${adopted.length > 0 ? "now " : ""}passes all ${passed} that it ran: they are too easy to show a further gain. Add harder ones.`,
    "nothing-to-learn": "Only held-out evals still fail, and the improver may not see those. Add more like them.",
    "no-ideas": "The improver has no more ideas.",
    refusals: "The improver's last edits were all refused.",
    edited: `A candidate is proven, but you edited ${listSome(edited)} meanwhile, and nothing of yours was overwritten.`,
    trials: `The ${lab.trialsLeft} trials left of ${plan.maxTrials} are too few for another edit and its proof.`,
    finalists: `The run has tested the ${count(plan.finalists, "finalist")} that its budget allows.`,
    rounds: `The limit of ${count(run.limits.maxRounds, "round")} was reached.`,
  }[stop];
}

function nextOf({ job, found, candidates, adopted, incumbent }: Study): NextCommand[] {
  const plain = `pawl skill ${shellWord(job.typed)}`;
  // No later run may try an earlier one's edit again, so this is the only way on for it.
  const earlier = (found.waiting ?? []).filter(({ id, wins, losses }) => wins > losses && id !== job.retest?.id);
  const saved = [...earlier, ...candidates].findLast(
    ({ base, wins, losses }) => base === incumbent.id && wins >= losses,
  );
  const next = adopted.length > 0 ? [{ command: `${plain} --undo`, purpose: "bring the old version back" }] : [];
  if (!saved) return next;
  const adopt = `${plain} --adopt ${saved.id}`;
  if (saved.verdict === "proven") return [...next, { command: adopt, purpose: "merge the candidate with your edits" }];
  return [
    ...next,
    {
      command: [plain, ...job.casting.map(shellWord), "--prove", saved.id].join(" "),
      purpose: "give the saved candidate a whole run's trials",
    },
    { command: adopt, purpose: "install it unproven" },
  ];
}
