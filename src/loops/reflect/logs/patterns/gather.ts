import type { Pattern } from "../scan-types.ts";
import type { LoggedSession } from "../sessions.ts";
import { collectObservations } from "./observations.ts";
import type { PatternHit } from "./tally.ts";

/** No reviewer reads more examples of one pattern, and a scan is copied several times on its way to one. */
const CONTEXTS_KEPT = 20;

/** The patterns across sessions, those in most sessions first. */
export function gatherPatterns(sessions: readonly LoggedSession[]): Pattern[] {
  const groups = new Map<string, { first: PatternHit; bySession: Map<string, PatternHit> }>();
  for (const session of sessions) {
    for (const hit of session.hits) {
      const group = groups.get(hit.pattern) ?? { first: hit, bySession: new Map() };
      group.bySession.set(session.id, hit);
      groups.set(hit.pattern, group);
    }
  }
  const patterns = [...groups].map(([id, { first, bySession }]) => ({
    id,
    kind: first.kind,
    title: first.title,
    occurrences: [...bySession].map(([session, { at, times, evidence, context }], index) => ({
      session,
      at,
      times: times.length,
      evidence,
      context: index < bySession.size - CONTEXTS_KEPT ? "" : context,
    })),
    observations: collectObservations([...bySession.values()]),
  }));
  return patterns.sort((a, b) => b.occurrences.length - a.occurrences.length);
}
