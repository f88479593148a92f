import { count, escaped, markdownTable, oneLine } from "../../system/text.ts";
import { benchmarkOf } from "./benchmark.ts";
import { byEval, figuresOf, isSound, onSharedEvals, passRateOf } from "./figures.ts";
import type { Trial } from "./lab.ts";
import type { SkillFields, SkillFile } from "./result.ts";
import type { Study } from "./study.ts";
import { describeFault, describeFigures, percent } from "./wording.ts";

type Arms = SkillFields["arms"];
type EvalResult = SkillFile["evals"][number];

const FORMAT = 1;

/** Brings all that a run shows of itself up to date: its result, its summary, its report and its files. */
export function publish(study: Study): void {
  const { run, lab, lineage } = study;
  const arms = figuresByArm(study);
  const evals = evalResultsOf(study);
  const fields = fieldsOf(study, arms);
  run.fields = fields;
  run.highlights = [...describeArms(study, arms), ...describeBroken(lab.trials)];
  run.details = detailsOf(run.highlights, evals, lineage.adoptions > 0);
  const file: SkillFile = { ...fields, evals, drafts: [...lineage.drafts], gates: [...lineage.finalists] };
  run.save("skill.json", JSON.stringify({ format: FORMAT, ...file }));
  run.save("benchmark.json", JSON.stringify(benchmarkOf(study), null, 2));
}

/** The arms that have trials, on the evals that all of those finished. */
export function figuresByArm({ subject, lab, lineage, measurement, earlier }: Study): Arms {
  // A gate repeats only some evals, and only with the skill.
  if (measurement && lineage.adoptions === 0) {
    return { before: measurement.withSkill, withSkill: measurement.withSkill, withoutSkill: measurement.without };
  }
  const all = [subject.version, lineage.incumbent, null].map((version) => lab.trialsOf(version));
  const present = all.filter((trials) => trials.some(isSound));
  const shared = onSharedEvals(present);
  const [found = null, withSkill = null, withoutSkill = null] = all.map((trials) =>
    figuresOf(shared[present.indexOf(trials)] ?? []),
  );
  return { before: subject.own.adoptions > 0 ? earlier.arms.before : found, withSkill, withoutSkill };
}

function evalResultsOf({ subject, plan, lab, lineage }: Study): EvalResult[] {
  const versions = { before: subject.version, withSkill: lineage.incumbent, withoutSkill: null };
  const faults = byEval(brokenOf(lab.trials));
  return subject.evals.map((one) => {
    const byArm = <Value>(read: (trials: Trial[]) => Value): Record<keyof Arms, Value> => ({
      before: read(lab.trialsOf(versions.before, [one])),
      withSkill: read(lab.trialsOf(versions.withSkill, [one])),
      withoutSkill: read(lab.trialsOf(versions.withoutSkill, [one])),
    });
    const fault = faults.get(one)?.[0]?.fault;
    return {
      id: one.id,
      name: one.name,
      isHeldOut: !plan.learning.includes(one),
      ...byArm(passRateOf),
      broken: fault ? { ...byArm((trials) => brokenOf(trials).length), reason: oneLine(fault.reason, 400) } : undefined,
    };
  });
}

function brokenOf(trials: readonly Trial[]): Trial[] {
  return trials.filter(({ fault }) => fault);
}

function fieldsOf(study: Study, arms: Arms): SkillFields {
  const { input, lab, lineage, roundLog, measurement, earlier, smallestGain } = study;
  const { learning, heldOut, screens: _, ...budget } = study.plan;
  const rateOf = (arm: keyof typeof arms): number | null => arms[arm]?.passRate.value ?? null;
  return {
    skill: input.skill.path,
    adopted: lineage.adoptions > 0,
    trials: earlier.trials + lab.trials.length,
    brokenTrials: earlier.brokenTrials + brokenOf(lab.trials).length,
    candidates: [...lineage.candidates],
    passRate: { withSkill: rateOf("withSkill"), withoutSkill: rateOf("withoutSkill"), before: rateOf("before") },
    worth: measurement?.verdict ?? null,
    arms,
    edits: roundLog.rounds
      .filter(({ round }) => round > 0)
      .map(({ round, tried, verdict, evidence }) => ({ round, tried, verdict, evidence })),
    plan: { learning: learning.map(({ id }) => id), heldOut: heldOut.map(({ id }) => id), ...budget, smallestGain },
  };
}

function describeArms({ input, lineage, measurement }: Study, { before, withSkill, withoutSkill }: Arms): string[] {
  // The first measurement's conclusion is about a skill that an adoption has replaced.
  if (lineage.adoptions > 0) {
    return [
      withoutSkill && `Without the skill: ${describeFigures(withoutSkill)}`,
      before && `Before the edits:  ${describeFigures(before)}`,
      withSkill && `After the edits:   ${describeFigures(withSkill)}`,
    ].filter((line) => typeof line === "string");
  }
  if (!measurement) return [];
  // In a run that only measures, the conclusion is the headline.
  return input.onlyMeasures ? measurement.lines : [...measurement.lines, measurement.conclusion];
}

function describeBroken(trials: readonly Trial[]): string[] {
  const broken = brokenOf(trials);
  const [first, ...others] = [...byEval(broken).values()].flatMap(([one]) => (one ? oneLine(describeFault(one)) : []));
  return first ? [`Broken, and counted for neither side: ${count(broken.length, "trial")}. ${first}`, ...others] : [];
}

function detailsOf(highlights: readonly string[], evals: readonly EvalResult[], hasChanged: boolean): string {
  const titles = ["Eval", "Set", "Without", ...(hasChanged ? ["Before the edits", "After"] : ["With"])];
  const arms = (["withoutSkill", "before", "withSkill"] as const).slice(0, hasChanged ? 3 : 2);
  const rows = evals.map((one) => [
    `${one.id}. ${one.name}`,
    one.isHeldOut ? "held out" : "learning",
    ...arms.map((arm) => percent(one[arm]) || (one.broken?.[arm] ? "broken" : "–")),
  ]);
  return [
    "## With and without the skill\n",
    ...highlights.map((line) => `- ${escaped(oneLine(line, 400))}`),
    "\nFigures in brackets are 95% intervals. A dash means no trial.\n",
    markdownTable(titles, rows),
  ].join("\n");
}
