import { DAY } from "../../../system/duration.ts";
import { count } from "../../../system/text.ts";
import type { MemoryLedger, Rule, Session } from "./ledger.ts";

/** In how many of some sessions a rule's pattern showed. */
export interface Rate {
  hits: number;
  sessions: number;
}

export interface Effect {
  before: Rate;
  after: Rate;
  verdict: "working" | "failing" | "too early";
  /** It has failed so often that another wording is unlikely to be the cure. */
  needsPerson: boolean;
}

/** The agent of the stand-in session that a flag counts as. */
export const FLAG_AGENT = "flag";

/** pawl's loops read the rules themselves. Who wrote a plain log is unknown, so it is taken to have had them. */
const ALWAYS_REACHED = ["pawl", "text", FLAG_AGENT];

/** Where the old rate would have given three occurrences, none has a chance of 5% at most. */
const TELLING_OCCURRENCES = 3;
const REPEATED_FAILURES = 3;
const BASELINE_MS = 14 * DAY;

/** What became of a rule's pattern since the rule first reached the agent. A rule with no pattern has no measure. */
export function effectOf(ledger: MemoryLedger, rule: Rule): Effect | undefined {
  if (rule.patterns.length === 0) return undefined;
  const overall = effectSince(ledger, rule, rule.baseline?.at ?? null);
  if (overall.verdict !== "failing") return overall;
  // Earlier wordings are not held against one that has proved itself, nor against the person who has stepped in.
  const own = effectSince(ledger, rule, rule.deliveredAt);
  return rule.byPerson || own.verdict === "working" ? own : overall;
}

/** `2 of 8 sessions (25%)`. */
export function describeRate({ hits, sessions }: Rate): string {
  if (sessions === 0) return "no session";
  return `${hits} of ${count(sessions, "session")} (${Math.round((100 * hits) / sessions)}%)`;
}

function effectSince(ledger: MemoryLedger, rule: Rule, at: number | null): Effect {
  const { hits = 0, sessions = 0 } = rule.baseline ?? {};
  const after = rateOf(ledger, rule, (session) => hadRule(ledger, session, at));
  const expected = sessions > 0 ? (hits / sessions) * after.sessions : 0;
  const verdict = after.hits > expected / 2 ? "failing" : expected >= TELLING_OCCURRENCES ? "working" : "too early";
  const needsPerson = verdict === "failing" && after.hits >= REPEATED_FAILURES;
  return { before: { hits, sessions }, after, verdict, needsPerson };
}

/** Whether the session began with a rule that was delivered at that time. */
export function hadRule({ reached }: MemoryLedger, { agent, startedAt }: Session, deliveredAt: number | null): boolean {
  const reachedAt = ALWAYS_REACHED.includes(agent) ? 0 : (reached[agent] ?? Infinity);
  return deliveredAt !== null && startedAt > Math.max(deliveredAt, reachedAt);
}

/** The rate of the last two weeks, or since the pattern first showed if that is longer ago. */
export function baselineOf(ledger: MemoryLedger, rule: Rule, now: number): Rule["baseline"] {
  const hit = sessionsHit(ledger, rule);
  const from = ledger.sessions
    .filter(({ id }) => hit.has(id))
    .reduce((earliest, { startedAt }) => Math.min(earliest, startedAt), now - BASELINE_MS);
  return { at: now, ...rateOf(ledger, rule, ({ startedAt }) => startedAt >= from) };
}

/** When each session first showed one of the rule's patterns. */
export function sessionsHit({ occurrences }: MemoryLedger, { patterns }: Rule): Map<string, number> {
  const own = occurrences.filter(({ pattern }) => patterns.includes(pattern));
  return new Map(own.toReversed().map(({ session, at }) => [session, at]));
}

function rateOf(ledger: MemoryLedger, rule: Rule, counts: (session: Session) => boolean): Rate {
  const hit = sessionsHit(ledger, rule);
  const sessions = ledger.sessions.filter(counts).filter(({ id, agent }) => agent !== FLAG_AGENT || hit.has(id));
  return { hits: sessions.filter(({ id }) => hit.has(id)).length, sessions: sessions.length };
}
