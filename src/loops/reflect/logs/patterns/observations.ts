import { HOUR } from "../../../../system/duration.ts";
import type { PatternHit } from "./tally.ts";

/** Fewer cases than this, or a smaller share of them, may well be chance. */
const MIN_CASES = 3;
const MIN_SHARE = 0.75;

/** What the hits of one pattern, one a session, have in common. */
export function collectObservations(hits: readonly PatternHit[]): string[] {
  return [sameHour(hits), sameCommand(hits), samePath(hits)].filter((text) => text !== undefined);
}

/** A burst of retries is one case, and a long session that fails every night is many. */
function sameHour(hits: readonly PatternHit[]): string | undefined {
  const hours = hits.flatMap(({ times }) =>
    [...new Map(times.map((time) => [Math.floor(time / HOUR), time])).values()].map((time) =>
      new Date(time).getHours(),
    ),
  );
  const [hour, cases] = commonest(hours);
  if (hour === undefined || !isTelling(cases, hours.length)) return undefined;
  const clock = String(hour).padStart(2, "0");
  return `It happened between ${clock}:00 and ${clock}:59 local time in ${cases} of ${hours.length} cases.`;
}

function sameCommand(hits: readonly PatternHit[]): string | undefined {
  const [command, cases] = commonest(hits.map(({ after }) => after));
  if (!isTelling(cases, hits.length)) return undefined;
  return `It followed \`${command}\` in ${cases} of ${hits.length} sessions.`;
}

/** That two sessions guess the same wrong path is no chance. */
function samePath(hits: readonly PatternHit[]): string | undefined {
  const [path, cases] = commonest(hits.map(({ missing }) => missing));
  return cases >= 2 ? `The missing path was \`${path}\` in ${cases} of ${hits.length} sessions.` : undefined;
}

function isTelling(cases: number, total: number): boolean {
  return cases >= MIN_CASES && cases >= MIN_SHARE * total;
}

function commonest<Value>(values: readonly (Value | undefined)[]): [Value | undefined, number] {
  const counts = new Map<Value, number>();
  for (const value of values) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0] ?? [undefined, 0];
}
