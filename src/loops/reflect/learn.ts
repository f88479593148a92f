import type { Task } from "../../api.ts";
import type { Config } from "../../config/schema.ts";
import { DAY } from "../../system/duration.ts";
import { JUDGED_PATTERN, judgedPattern, newEndings, noteEndings } from "./endings.ts";
import type { Pattern } from "./logs/scan-types.ts";
import { planDaily } from "./memory/daily.ts";
import { prepareUndo } from "./memory/decisions.ts";
import { effectOf } from "./memory/effect.ts";
import { recordNight } from "./memory/last-night.ts";
import type { MemoryLedger, Suggestion } from "./memory/ledger.ts";
import { withLock } from "./memory/lock.ts";
import { loadMemory, planMemory } from "./memory/memory.ts";
import { overviewOf } from "./memory/overview.ts";
import { consider, expire, promote, type Thresholds } from "./memory/rules.ts";
import { dropSessionsBefore, EVIDENCE_KEPT, noteSessions, tally } from "./memory/tally.ts";
import { makeUpdate, resultOfUpdate } from "./memory/update.ts";
import { isSameWording, tidy } from "./memory/wording.ts";
import { advanceWindow, type Night } from "./night.ts";
import { describeReading, type NightScan, patternsOf } from "./night-scan.ts";
import type { Correction } from "./reflector.ts";
import type { Overview, RuleChange } from "./result.ts";

interface LearnInput {
  night: Night;
  reading: NightScan;
  corrections: Correction[];
}

export interface Learned {
  changes: RuleChange[];
  rules: Overview;
}

const SESSIONS_KEPT_DAYS = 90;

/** Reads the memory afresh, as the person may have edited it during the call. Done twice, it tells of the first time. */
export const learnTask: Task<LearnInput, Learned> = {
  name: "learn",
  async run({ night, reading, ...given }, { config, transcripts, secrets }) {
    const { place, now, shared } = night;
    const corrections = secrets.maskLogs(given.corrections).map((one) => ({ ...one, rule: tidy(one.rule, place) }));
    const input = { night, reading, corrections };
    if (night.isDryRun) {
      const ledger = loadMemory(place, now);
      return secrets.maskLogs({ changes: learn(ledger, input, config.reflect).changes, rules: overviewOf(ledger) });
    }

    // The step's folder names it among all runs.
    const id = transcripts();
    return withLock(place, "files", async () => {
      if (resultOfUpdate(place, id) === undefined) {
        const ledger = loadMemory(place, now);
        const { patterns, changes } = learn(ledger, input, config.reflect);
        const memory = planMemory(place, ledger, { shared, fallback: agentTypeOf(config) }, now);
        const daily = planDaily(place, { now, summary: describeReading(reading), patterns, changes });
        makeUpdate(place, id, new Map([...memory, ...daily]), { changes, rules: overviewOf(ledger) });
      }
      recordNight(place, now);
      // The id vouches for the shape.
      return secrets.maskLogs(resultOfUpdate(place, id) as Learned);
    });
  },
};

/** Counts what is new, then adopts, promotes and expires. Returns the new patterns, and what became of the rules. */
function learn(
  ledger: MemoryLedger,
  { night, reading, corrections }: LearnInput,
  thresholds: Thresholds,
): { patterns: Pattern[]; changes: RuleChange[] } {
  const { now } = night;
  const found = patternsOf(reading);
  const isJudged = (id: string): boolean => !found.some((pattern) => pattern.id === id);
  const named = corrections.map(({ pattern }) => pattern).filter(isJudged);
  const falseSuccesses = judgedPattern(newEndings(ledger, reading).filter(({ id }) => named.includes(id)));

  noteSessions(ledger, [...reading.sessions, ...reading.flags.sessions], now);
  noteEndings(ledger, reading);
  const { fresh, recurred } = tally(ledger, [...found, falseSuccesses]);
  const setbacks = [...recurred].map((rule): RuleChange => {
    return { kind: effectOf(ledger, rule)?.needsPerson ? "failing" : "recurred", id: rule.id, text: rule.text };
  });

  const before = structuredClone(ledger.rules);
  const replies = corrections.map((one) => (isJudged(one.pattern) ? { ...one, pattern: JUDGED_PATTERN } : one));
  const changes = [
    ...consider(ledger, suggestionsOf(replies, fresh), now),
    ...promote(
      ledger,
      fresh.map(({ id }) => id),
      thresholds,
    ),
    ...expire(ledger, thresholds, now),
  ];
  prepareUndo(ledger, before, changes);

  ledger.flagsUntil = Math.max(ledger.flagsUntil, reading.flags.until);
  advanceWindow(ledger, night, reading.since);
  dropSessionsBefore(ledger, now - Math.max(SESSIONS_KEPT_DAYS, thresholds.withinDays) * DAY);
  return { patterns: fresh, changes: [...setbacks, ...changes] };
}

/** A pattern takes the first rule that it was given, and patterns that were given the same rule are merged. */
function suggestionsOf(corrections: readonly Correction[], fresh: readonly Pattern[]): Suggestion[] {
  const suggestions: Suggestion[] = [];
  for (const { id, title, occurrences } of fresh) {
    const text = corrections.find(({ pattern }) => pattern === id)?.rule;
    if (!text) continue;
    const evidence = occurrences.slice(-EVIDENCE_KEPT).map((occurrence) => occurrence.evidence);
    const same = suggestions.find((other) => isSameWording(other.text, text));
    if (same) same.patterns.push(id);
    else suggestions.push({ text, patterns: [id], title, evidence });
  }
  return suggestions;
}

function agentTypeOf({ agent = "", agents }: Config): string {
  return agents[agent]?.type ?? agent;
}
