import type { Pattern, SessionSummary } from "../logs/scan-types.ts";
import { hadRule, sessionsHit } from "./effect.ts";
import { isInForce, type MemoryLedger, type Rule, ruleFor } from "./ledger.ts";

export const EVIDENCE_KEPT = 3;

/** What a night adds to the count. */
export interface CountedPatterns {
  /** The patterns that a new session showed, with only those sessions. */
  fresh: Pattern[];
  /** The rules whose patterns came back although the agent had them. */
  recurred: Set<Rule>;
}

export function noteSessions(ledger: MemoryLedger, sessions: readonly SessionSummary[], now: number): void {
  const known = new Map(ledger.sessions.map((session) => [session.id, session]));
  for (const { id, agent, startedAt } of sessions)
    known.set(id, { id, agent, startedAt, ...known.get(id), seenAt: now });
  ledger.sessions = [...known.values()];
}

/** Counts each session once for a pattern, however many nights see it, and once for a rule. */
export function tally(ledger: MemoryLedger, patterns: readonly Pattern[]): CountedPatterns {
  const counted = new Set(ledger.occurrences.map(({ pattern, session }) => `${pattern} ${session}`));
  const isNew = (key: string): boolean => {
    if (counted.has(key)) return false;
    counted.add(key);
    return true;
  };
  const fresh = patterns
    .map((pattern) => ({
      ...pattern,
      occurrences: pattern.occurrences.filter(({ session }) => isNew(`${pattern.id} ${session}`)),
    }))
    .filter(({ occurrences }) => occurrences.length > 0);

  const sessions = new Map(ledger.sessions.map((session) => [session.id, session]));
  const recurred = new Set<Rule>();
  for (const { id, title, occurrences } of fresh) {
    const rule = ruleFor(ledger, id);
    if (rule && isInForce(rule)) {
      // Another pattern of the same rule may have shown in a session already.
      const hit = sessionsHit(ledger, rule);
      const newlyHit = occurrences.flatMap(({ session }) => (hit.has(session) ? [] : (sessions.get(session) ?? [])));
      const recurrences = newlyHit.filter((session) => hadRule(ledger, session, rule.baseline?.at ?? null));
      if (recurrences.length > 0) recurred.add(rule);
      rule.recurrences += recurrences.length;
      rule.failures += recurrences.filter((session) => hadRule(ledger, session, rule.deliveredAt)).length;
      rule.title ||= title;
      rule.neededAt = occurrences.reduce((latest, { at }) => Math.max(latest, at), rule.neededAt);
      rule.evidence = [...rule.evidence, ...occurrences.map(({ evidence }) => evidence)].slice(-EVIDENCE_KEPT);
    }
    for (const { session, at } of occurrences) ledger.occurrences.push({ pattern: id, session, at });
  }
  return { fresh, recurred };
}

/** Drops the sessions that no night has seen since then, so that the ledger does not grow for ever. */
export function dropSessionsBefore(ledger: MemoryLedger, time: number): void {
  ledger.sessions = ledger.sessions.filter(({ seenAt }) => seenAt >= time);
  const kept = new Set(ledger.sessions.map(({ id }) => id));
  ledger.occurrences = ledger.occurrences.filter(({ session }) => kept.has(session));
}
