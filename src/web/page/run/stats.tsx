import type { VNode } from "preact";
import type { RunView } from "../../views.ts";
import { compact, percent, plural } from "../format.ts";
import type { Tone } from "../parts/badge.tsx";

interface Stat {
  name: string;
  value: string;
  note: string;
  tone?: Tone;
  /** The one that has its evidence. */
  tab?: string;
}

type Some = (Stat | false | null | undefined)[];

export function Stats({ run }: { run: RunView }): VNode {
  const stats = [...outcomesOf(run), ...standingOf(run), ...effortOf(run)].flatMap((stat) => stat || []);
  return (
    <dl class="stats">
      {stats.map(({ name, value, note, tone, tab }) => (
        <div key={name}>
          <dt>{tab ? <a href={`#/runs/${run.id}/${tab}`}>{name}</a> : name}</dt>
          <dd>
            <b class={tone}>{value}</b> <span>{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function outcomesOf({ requirements, proving, iterate, skill, rubric, scores, target, isDriven }: RunView): Some {
  const best = rubric?.versions.findLast(({ round }) => round === rubric.best);
  const score = best?.score ?? (iterate ? undefined : scores.findLast(({ isRolledBack }) => !isRolledBack)?.value);
  const { withSkill, withoutSkill } = skill?.arms ?? {};
  const broken = skill?.evals.filter((one) => one.broken).length ?? 0;
  return [
    requirements && {
      name: "Requirements",
      value: `${requirements.done}/${requirements.total}`,
      note: "done",
      tab: "requirements",
    },
    proving !== null && {
      name: `Step “${proving}”`,
      value: iterate?.proof?.verdict ?? (isDriven ? "on trial" : "undecided"),
      note: "",
      tab: "workflow",
    },
    withSkill && {
      name: "Pass rate",
      value: percent(withSkill.passRate.value),
      note: withoutSkill ? `${percent(withoutSkill.passRate.value)} without` : "",
      tab: "skill",
    },
    broken > 0 && {
      name: "Broken",
      value: `${skill?.brokenTrials}`,
      note: `${skill?.brokenTrials === 1 ? "trial" : "trials"} of ${plural(broken, "eval")}`,
      tone: "warning",
      tab: "skill",
    },
    score !== undefined && {
      name: "Score",
      value: `${score}`,
      note: target === null ? "of 100" : `target ${target}`,
      tab: best && "rubric",
    },
  ];
}

/** A check that counts no tests, such as a linter, can be red while every test passes. */
function standingOf({ standing, checks, rulings }: RunView): Some {
  const { tests, problems } = standing ?? {};
  const total = standing?.checks.total ?? 0;
  const passing = (standing?.checks.holding ?? 0) - checks.filter(({ state }) => state === "allowed to fail").length;
  const isToldByTests = tests && total === 1 && (passing === 1) === (tests.passed === tests.total);
  const tone = standing?.holds ? "warning" : "bad";
  const tally = (name: string, passed: number, of: number): Stat => ({
    name,
    value: `${passed}/${of}`,
    note: "pass",
    tone: passed < of ? tone : undefined,
  });
  const [first, ...others] = rulings;
  return [
    total > 0 && !isToldByTests && tally("Checks", passing, total),
    tests && tally("Tests", tests.passed, tests.total),
    problems !== undefined && { name: "Problems", value: problems.toLocaleString("en-US"), note: "in failing checks" },
    first && {
      name: "Rulings",
      value: `${first.count}`,
      note: [first.word, ...others.map(({ count, word }) => `${count} ${word}`)].join(", "),
      tab: "rulings",
    },
  ];
}

function effortOf({ rounds, maxRounds, time, calls, cost, tokens }: RunView): Some {
  return [
    rounds > 0 && { name: "Rounds", value: rounds.toLocaleString("en-US"), note: `of at most ${maxRounds}` },
    { name: "Time", value: time, note: calls > 0 ? plural(calls, "call") : "" },
    {
      name: "Cost",
      value: cost,
      note: tokens > 0 ? `${compact(tokens)} tokens` : "",
      tone: cost === "unknown" ? "plain" : undefined,
    },
  ];
}
