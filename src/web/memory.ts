import { matterOfRule } from "../loops/reflect/command/aftermath.ts";
import { gapsInDelivery } from "../loops/reflect/memory/delivery.ts";
import { describeRate, FLAG_AGENT } from "../loops/reflect/memory/effect.ts";
import type { MemoryLedger, Rule, Suggestion } from "../loops/reflect/memory/ledger.ts";
import { localTime } from "../loops/reflect/memory/local-time.ts";
import { loadMemory } from "../loops/reflect/memory/memory.ts";
import { overviewOf } from "../loops/reflect/memory/overview.ts";
import type { Place } from "../loops/reflect/memory/place.ts";
import type { RuleOverview } from "../loops/reflect/result.ts";
import { DAY } from "../system/duration.ts";
import { viewOfMatter } from "./decisions/offers.ts";
import type { MemoryView, RuleView } from "./views.ts";

const FEWEST_DAYS = 7;
const MOST_DAYS = 90;

/** The rules as `pawl lessons` has them, each with its evidence and its history by day. */
export function memoryOf(place: Place, now: number): MemoryView {
  const ledger = loadMemory(place, now);
  const { lessons, corrections } = overviewOf(ledger, gapsInDelivery(place, ledger));
  const rules = new Map(ledger.rules.map((rule) => [rule.id, rule]));
  const viewOf = (rule: Rule | MemoryLedger["held"][number]): RuleView => ({
    id: rule.id,
    rule: rule.text,
    matter: viewOfMatter(matterOfRule(place, ledger, rule)),
    ...pastOf(ledger, rule),
  });
  const inForce = ({ before, after, ...overview }: RuleOverview): RuleView | [] => {
    const rule = rules.get(overview.id);
    const rates = { before: before && describeRate(before), after: after && describeRate(after) };
    return rule ? { ...overview, ...rates, ...viewOf(rule) } : [];
  };
  return {
    lessons: lessons.flatMap(inForce),
    corrections: corrections.flatMap(inForce),
    held: ledger.held.map(viewOf),
  };
}

function pastOf(ledger: MemoryLedger, rule: Suggestion & Partial<Rule>): Omit<RuleView, "id" | "rule" | "matter"> {
  const { title, evidence, baseline, deliveredAt } = rule;
  const adoptedAt = baseline?.at ?? deliveredAt;
  const rewordedAt = deliveredAt !== adoptedAt ? deliveredAt : null;
  const own = ledger.occurrences.filter(({ pattern }) => rule.patterns.includes(pattern));
  const hit = new Map(own.map(({ session, at }) => [session, at]));
  const counted = ledger.sessions.filter(({ id, agent }) => agent !== FLAG_AGENT || hit.has(id));
  const days = daysOf(counted, hit, [adoptedAt, rewordedAt]);
  return {
    title,
    evidence,
    adoptedOn: adoptedAt ? dateOf(adoptedAt) : null,
    marks: { adopted: markOf(adoptedAt, days, counted), reworded: markOf(rewordedAt, days, counted) },
    days,
  };
}

/** A session counts on the day that it began, since that decides which rules it had. */
function daysOf(
  counted: MemoryLedger["sessions"],
  hit: Map<string, number>,
  marks: (number | null | undefined)[],
): RuleView["days"] {
  if (hit.size === 0) return [];
  const known = [...hit.values(), ...marks.filter((mark) => typeof mark === "number")];
  const first = known.reduce((earliest, time) => Math.min(earliest, time));
  const last = [...known, ...counted.map(({ startedAt }) => startedAt)].reduce((latest, time) =>
    Math.max(latest, time),
  );
  const length = Math.min(Math.max(Math.ceil((last - first) / DAY) + 2, FEWEST_DAYS), MOST_DAYS);

  // In UTC no day is longer than another.
  const dates = Array.from({ length }, (_, index) => Date.parse(dateOf(last)) - (length - 1 - index) * DAY);
  const days = dates.map((time) => ({ date: new Date(time).toISOString().slice(0, 10), sessions: 0, hits: 0 }));
  const byDate = new Map(days.map((day) => [day.date, day]));
  for (const { id, startedAt } of counted) {
    const day = byDate.get(dateOf(startedAt));
    if (!day) continue;
    day.sessions++;
    if (hit.has(id)) day.hits++;
  }
  return days;
}

function markOf(
  time: number | null | undefined,
  days: RuleView["days"],
  counted: MemoryLedger["sessions"],
): number | null {
  if (!time) return null;
  const date = dateOf(time);
  const day = days.find((one) => one.date === date);
  if (!day) return null;
  const earlier = counted.filter(({ startedAt }) => startedAt < time && dateOf(startedAt) === date);
  return days.indexOf(day) + earlier.length / Math.max(1, day.sessions);
}

function dateOf(time: number): string {
  return localTime(time).date;
}
