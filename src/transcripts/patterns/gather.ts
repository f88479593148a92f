import type { Pattern } from "../scan-types.ts";
import type { Session } from "../sessions.ts";
import { observe } from "./observations.ts";
import type { Sighting } from "./tally.ts";

/** No reviewer reads more examples of one pattern, and a scan is copied several times on its way to one. */
const CONTEXTS_KEPT = 20;

/** The patterns across sessions, those in most sessions first. */
export function gatherPatterns(sessions: readonly Session[]): Pattern[] {
  const groups = new Map<string, { first: Sighting; bySession: Map<string, Sighting> }>();
  for (const session of sessions) {
    for (const sighting of session.sightings) {
      const group = groups.get(sighting.pattern) ?? { first: sighting, bySession: new Map() };
      group.bySession.set(session.id, sighting);
      groups.set(sighting.pattern, group);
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
    observations: observe([...bySession.values()]),
  }));
  return patterns.sort((a, b) => b.occurrences.length - a.occurrences.length);
}
