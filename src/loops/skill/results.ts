import { count, escaped, markdownTable, oneLine } from "../../system/text.ts";
import { benchmarkOf } from "./benchmark.ts";
import { type Figures, figuresOf, passRateOf } from "./figures.ts";
import type { Trial } from "./lab.ts";
import type { Study } from "./study.ts";
import { describeFigures, percent } from "./wording.ts";

export const NO_RESULTS = {
  adopted: false,
  trials: 0,
  candidates: [],
  passRate: { withSkill: null, withoutSkill: null },
};

const FORMAT = 1;

/** Brings all that a run shows of itself up to date: its result, its summary, its report and its files. */
export function publish(study: Study): void {
  const { run, job, found, plan, lab, incumbent, adopted, candidates, rounds, measurement } = study;
  // Only the first measurement ran every eval in both arms, side by side.
  const before = measurement?.withSkill ?? figuresOf(lab.trialsOf(found.version));
  const withSkill = adopted.length > 0 ? figuresOf(lab.trialsOf(incumbent)) : before;
  const withoutSkill = figuresOf(lab.trialsOf(null));
  const rateOf = (figures?: Figures | null): number | null => figures?.passRate.value ?? null;
  const evals = evalsOf(study);
  run.fields = {
    skill: job.skill.path,
    adopted: adopted.length > 0,
    trials: lab.trials.length,
    brokenTrials: lab.trials.filter(({ fault }) => fault).length,
    candidates,
    passRate: { withSkill: rateOf(withSkill), withoutSkill: rateOf(withoutSkill), before: rateOf(before) },
    worth: measurement?.verdict ?? null,
    arms: { before, withSkill, withoutSkill },
    edits: rounds
      .filter(({ round }) => round > 0)
      .map(({ round, tried, verdict, evidence }) => ({ round, tried, verdict, evidence })),
    plan: { ...plan, learning: plan.learning.map(({ id }) => id), heldOut: plan.heldOut.map(({ id }) => id) },
  };
  // The first measurement's conclusion is about a skill that an adoption has replaced.
  const lines =
    adopted.length > 0
      ? [
          measurement?.without && `Without the skill: ${describeFigures(measurement.without)}`,
          before && `Before the edits:  ${describeFigures(before)}`,
          withSkill && `After the edits:   ${describeFigures(withSkill)}`,
        ]
      : // In a run that only measures, the conclusion is the headline.
        [...(measurement?.lines ?? []), !job.onlyMeasures && measurement?.conclusion];
  run.highlights = [...lines, describeBroken(lab.trials)].filter((line) => typeof line === "string");
  run.details = detailsOf(run.highlights, evals, adopted.length > 0);
  run.save("skill.json", JSON.stringify({ format: FORMAT, ...run.fields, evals, gates: study.finalists }));
  run.save("benchmark.json", JSON.stringify(benchmarkOf(study), null, 2));
}

function describeBroken(trials: readonly Trial[]): string | undefined {
  const broken = trials.filter(({ fault }) => fault);
  const [first] = broken;
  const example = `Eval ${first?.task.id}: ${first?.fault?.reason}`;
  return first && `Broken, and counted for neither side: ${count(broken.length, "trial")}. ${oneLine(example)}`;
}

interface EvalResult extends Record<"before" | "withSkill" | "withoutSkill", number | null> {
  id: string;
  name: string;
  isHeldOut: boolean;
}

function evalsOf({ found, plan, lab, incumbent }: Study): EvalResult[] {
  return found.evals.map((task) => {
    const [before = null, withSkill = null, withoutSkill = null] = [found.version, incumbent, null].map((version) =>
      passRateOf(lab.trialsOf(version, [task])),
    );
    return { id: task.id, name: task.name, isHeldOut: plan.heldOut.includes(task), before, withSkill, withoutSkill };
  });
}

function detailsOf(highlights: readonly string[], evals: readonly EvalResult[], hasChanged: boolean): string {
  const titles = ["Eval", "Set", "Without", ...(hasChanged ? ["Before the edits", "After"] : ["With"])];
  const rows = evals.map(({ id, name, isHeldOut, withoutSkill, before, withSkill }) => [
    `${id}. ${name}`,
    isHeldOut ? "held out" : "learning",
    ...[withoutSkill, before, ...(hasChanged ? [withSkill] : [])].map((rate) => percent(rate) || "–"),
  ]);
  return [
    "## With and without the skill\n",
    ...highlights.map((line) => `- ${escaped(oneLine(line, 400))}`),
    "\nFigures in brackets are 95% intervals. A dash means no sound trial.\n",
    markdownTable(titles, rows),
  ].join("\n");
}
