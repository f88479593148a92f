import { deviation, mean } from "../../judging/interval.ts";
import { byEval, isSound, onSharedEvals } from "./figures.ts";
import type { Trial } from "./lab.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Study } from "./study.ts";

const MEASURES = {
  pass_rate: ({ score }: Trial): number => score ?? 0,
  time_seconds: ({ ms }: Trial): number => ms / 1000,
  tokens: ({ tokens }: Trial): number => tokens,
};

const DELTA_DIGITS = { pass_rate: 2, time_seconds: 1, tokens: 0 };

/** The sound trials of the skill as it stands and of no skill, as skill-creator's viewer reads them. */
export function benchmarkOf({ input, subject, lab, lineage }: Study): object {
  const soundTrialsOf = (version: SkillVersion | null): Trial[] =>
    subject.evals.flatMap((one) => lab.trialsOf(version, [one])).filter(isSound);
  const arms = [soundTrialsOf(lineage.incumbent), soundTrialsOf(null)];
  const [all = [], without = []] = arms.some((arm) => arm.length === 0) ? arms : onSharedEvals(arms);
  const withSkill = input.onlyMeasures || without.length === 0 ? all : matching(all, without);
  const runs = [...runsOf(withSkill, "with_skill"), ...runsOf(without, "without_skill")];
  return {
    metadata: {
      skill_name: subject.name,
      skill_path: input.skill.path,
      executor_model: subject.player,
      timestamp: subject.at,
      evals_run: [...new Set(runs.map(({ eval_id }) => eval_id))],
      runs_per_configuration: Math.max(0, ...runs.map(({ run_number }) => run_number)),
    },
    runs,
    run_summary: {
      with_skill: byMeasure((measure) => statisticsOf(withSkill.map(MEASURES[measure]))),
      without_skill: byMeasure((measure) => statisticsOf(without.map(MEASURES[measure]))),
      delta: byMeasure((measure) => {
        const delta = mean(withSkill.map(MEASURES[measure])) - mean(without.map(MEASURES[measure]));
        const size = Math.abs(delta).toFixed(DELTA_DIGITS[measure]);
        return Number.isNaN(delta) ? null : `${delta < 0 && Number(size) > 0 ? "-" : "+"}${size}`;
      }),
    },
  };
}

/** As many of each eval as the other arm has. The gate repeats only some evals, which would pass for a difference. */
function matching(trials: readonly Trial[], others: readonly Trial[]): Trial[] {
  const theirs = byEval(others);
  return [...byEval(trials)].flatMap(([one, own]) => own.slice(0, theirs.get(one)?.length ?? 0));
}

function runsOf(trials: readonly Trial[], configuration: string): { eval_id: string | number; run_number: number }[] {
  return [...byEval(trials)].flatMap(([{ id, name }, own]) =>
    own.map((trial, index) => ({
      eval_id: /^(0|[1-9]\d{0,8})$/.test(id) ? Number(id) : id,
      eval_name: name,
      configuration,
      run_number: index + 1,
      result: resultOf(trial),
      expectations: trial.marks,
    })),
  );
}

function resultOf({ marks, score, ms, tokens, toolCalls, failedCommands }: Trial): object {
  const passed = marks.filter((mark) => mark.passed).length;
  return {
    pass_rate: score,
    passed,
    failed: marks.length - passed,
    total: marks.length,
    time_seconds: ms / 1000,
    tokens,
    tool_calls: toolCalls,
    errors: failedCommands,
  };
}

function byMeasure(figure: (measure: keyof typeof MEASURES) => unknown): object {
  return { pass_rate: figure("pass_rate"), time_seconds: figure("time_seconds"), tokens: figure("tokens") };
}

/** With no values, JSON makes each of them `null`. */
function statisticsOf(values: number[]): object {
  return { mean: mean(values), stddev: deviation(values), min: Math.min(...values), max: Math.max(...values) };
}
