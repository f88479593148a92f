import type { Standing } from "../../checks/standing.ts";
import { addUsage, type Spending } from "../../engine/state.ts";
import type { Point, RoleShare, RunView } from "../views.ts";
import { briefly, durationOf } from "./call.ts";
import { costOf } from "./row.ts";
import { type Happening, NOTHING_SPENT, type Story } from "./story.ts";

/** More than a chart has room for. */
const MAX_POINTS = 200;

/** The tests that passed at the start and in each round's attempt, whether or not that was kept. */
export function testsOf(story: Story): Point[] {
  return pointsOf(story, (happening) => {
    const tally = happening.type === "baseline" || happening.type === "attempt" ? tallyOf(happening.standing) : null;
    return tally && { value: tally.passed, of: tally.total };
  });
}

export function scoresOf(story: Story): Point[] {
  return pointsOf(story, (happening) => (happening.type === "scored" ? { value: happening.score, of: 100 } : null));
}

/** By test, or by check where none reports its tests. */
export function tallyOf(standing: Standing | undefined): RunView["standing"] {
  if (!standing || standing.checks.total === 0) return null;
  const { tests, checks } = standing;
  return tests ? { label: "Tests", ...tests } : { label: "Checks", passed: checks.holding, total: checks.total };
}

/** The dearest first. */
export function rolesOf({ calls }: Story): RoleShare[] {
  const totals = new Map<string, { calls: number; ms: number; usage: Spending }>();
  for (const call of calls) {
    if (!call.finished) continue;
    const { role, usage, failure } = call.finished;
    const total = totals.get(role) ?? { calls: 0, ms: 0, usage: NOTHING_SPENT };
    const counts = failure?.kind !== "interrupted";
    totals.set(role, {
      calls: total.calls + Number(counts),
      ms: total.ms + durationOf(call),
      usage: addUsage(total.usage, usage),
    });
  }
  const isPriced = [...totals.values()].every(({ usage }) => usage.costUsd !== null);
  const weights = [...totals.values()].map(({ ms, usage }) => (isPriced ? usage.knownCostUsd : ms));
  const whole = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return [...totals]
    .map(([role, { calls, ms, usage }], index) => ({
      role,
      calls,
      tokens: usage.inputTokens + usage.outputTokens,
      time: briefly(ms),
      cost: costOf(usage),
      share: (weights[index] ?? 0) / whole,
    }))
    .sort((a, b) => b.share - a.share);
}

/** The last reading of each round, thinned evenly but for the last round of all. */
function pointsOf({ chapters }: Story, read: (happening: Happening) => Pick<Point, "value" | "of"> | null): Point[] {
  const points = chapters.flatMap(({ round, verdict, happenings }) => {
    const happening = happenings.findLast(read);
    const reading = happening && read(happening);
    return reading ? { ...reading, round, isRolledBack: verdict === "rolled-back" } : [];
  });
  const stride = Math.ceil(points.length / MAX_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}
