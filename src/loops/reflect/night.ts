import { DAY } from "../../system/duration.ts";
import { redact } from "../../system/redact.ts";
import { recordNight, unreadSince } from "./memory/last-night.ts";
import type { MemoryLedger } from "./memory/ledger.ts";
import type { Place } from "./memory/place.ts";

/** One reflection. Times are epoch milliseconds. */
export interface Night {
  place: Place;
  /** The project whose sessions are read; `null` for every project. */
  projectRoot: string | null;
  /** Files and folders to read instead, if any. */
  logs: string[];
  /** `null` to start where the last good night ended. */
  since: number | null;
  now: number;
  usesModel: boolean;
  isDryRun: boolean;
  shared: boolean;
}

/** Logs that no good night has read yet are read for a day back, or for as long as there has been no good night. */
export function windowStart({ windows }: MemoryLedger, night: Night): number {
  const { place, since, now } = night;
  const own = windows[sourceOf(night)] ?? Infinity;
  const ends = Object.values(windows);
  const unread = ends.length > 0 ? Math.max(...ends) : unreadSince(place);
  return since ?? (own <= now ? own : Math.min(now - DAY, unread));
}

/** Nobody watches a night, so why it failed is kept for `pawl doctor`. */
export async function recordFailure({ place, since, now }: Night, reason: string): Promise<void> {
  recordNight(place, now, { reason: redact(reason), since: since ?? now - DAY });
}

/** A short `--since` leaves a gap behind it, which the next night must still read. */
export function advanceWindow({ windows }: MemoryLedger, night: Night, since: number): void {
  const source = sourceOf(night);
  if (since <= (windows[source] ?? since)) windows[source] = night.now;
}

/** A look at some other logs says nothing of how far the usual ones have been read. */
function sourceOf({ logs }: Night): string {
  return logs.toSorted().join("\n") || "usual";
}
