import type { Standing } from "../../checks/standing.ts";
import type { Measurement } from "../../engine/events.ts";
import { addCall, NOTHING_SPENT, type Spending } from "../../engine/records/state.ts";
import { groupBy } from "../../system/group-by.ts";
import type { Point, RunView } from "../views.ts";
import { costOf, timeOf, tokensOf } from "./effort.ts";
import { durationOf, type Timeline, type TimelineItem, type TimelineRound } from "./timeline.ts";

interface Total {
  role: string;
  calls: number;
  ms: number;
  usage: Spending;
}

type Reading = Pick<Point, "value" | "of">;

/** More than a chart has room for. */
const MAX_POINTS = 200;

/** The tests that passed at the start and in each round's attempt, whether or not that was kept. */
export function testsOf(timeline: Timeline): Point[] {
  return pointsOf(timeline, (item, round) =>
    item.type === "baseline" || item.type === "attempt" ? tallyOf(round.standing ?? item.standing) : null,
  );
}

export function scoresOf(timeline: Timeline): Point[] {
  return pointsOf(timeline, (item) => (item.type === "scored" ? { value: item.score, of: 100 } : null));
}

/** Each metric's readings. A round that was played again after a restart has its later one. */
export function metricsOf({ measurements }: Timeline): Measurement[][] {
  return [...groupBy(measurements, ({ name }) => name).values()].map((readings) => [
    ...new Map(readings.map((reading) => [reading.round, reading])).values(),
  ]);
}

/** By test, or by check where none reports its tests. */
function tallyOf({ tests, checks }: Standing): Reading | null {
  if (checks.total === 0) return null;
  return tests ? { value: tests.passed, of: tests.total } : { value: checks.holding, of: checks.total };
}

/** The dearest first: by cost if all of it is known, and else by time. */
export function rolesOf({ calls }: Timeline): Pick<RunView, "roles" | "isPriced"> {
  const byRole = new Map<string, Total>();
  for (const call of calls) {
    if (!call.finished) continue;
    const { role, failure, isCalledOff } = call.finished;
    const total = byRole.get(role) ?? { role, calls: 0, ms: 0, usage: NOTHING_SPENT };
    byRole.set(role, total);
    if (failure?.kind !== "interrupted" || isCalledOff) total.calls++;
    total.ms += durationOf(call);
    total.usage = addCall(total.usage, call.finished);
  }
  const totals = [...byRole.values()];
  const isPriced = totals.every(({ usage }) => usage.costUsd !== null);
  const weightOf = ({ ms, usage }: Total): number => (isPriced ? usage.knownCostUsd : ms);
  const whole = totals.reduce((sum, total) => sum + weightOf(total), 0) || 1;
  const roles = totals.map((total) => ({
    role: total.role,
    calls: total.calls,
    tokens: tokensOf(total.usage),
    time: timeOf(total.ms),
    cost: costOf(total.usage),
    share: weightOf(total) / whole,
  }));
  return { roles: roles.sort((a, b) => b.share - a.share), isPriced };
}

/** The last reading of each round, thinned evenly but for the last round of all. */
function pointsOf({ rounds }: Timeline, read: (item: TimelineItem, round: TimelineRound) => Reading | null): Point[] {
  const points = rounds.flatMap((round) => {
    const reading = round.items.map((item) => read(item, round)).findLast(Boolean);
    return reading ? { round: round.number, isRolledBack: round.verdict === "rolled-back", ...reading } : [];
  });
  const stride = Math.ceil(points.length / MAX_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}
