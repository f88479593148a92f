import { oneLine } from "../../system/text.ts";
import { JUDGED_PATTERN, newEndings } from "./endings.ts";
import type { Pattern, PatternKind } from "./logs/scan-types.ts";
import { effectOf } from "./memory/effect.ts";
import { isInForce, type MemoryLedger, type Rule, ruleFor } from "./memory/ledger.ts";
import { noteSessions, tally } from "./memory/tally.ts";
import { withoutHomePaths } from "./memory/wording.ts";
import type { Night } from "./night.ts";
import { type NightScan, patternsOf } from "./night-scan.ts";
import { type Detail, type Section, section } from "./section.ts";

/** All that the reflector is told. */
export interface Digest {
  isGlobal: boolean;
  sessions: number;
  patterns: Section;
  endings: Section;
  rules: Section;
}

/** With the instructions and the reply's schema, the prompt stays below 15,000. */
const DIGEST_TOKENS = 12_500;
const RULES_TOKENS = 2500;
const ENDINGS_TOKENS = 4000;
const CONTEXT_LINES = 6;

/** What a person saw for themselves comes first. */
const WEIGHTS: Record<PatternKind, number> = {
  flag: 1e6,
  "false-success": 4,
  "user-correction": 3,
  repetition: 1,
  timeout: 1,
  error: 1,
};
const FAILED_RULE_WEIGHT = 100;

/** What is new tonight, most important first; `null` if nothing is. Counts it into `ledger`, which is not to be saved. */
export function digestOf(ledger: MemoryLedger, reading: NightScan, { place, projectRoot, now }: Night): Digest | null {
  const isWanted = (id: string): boolean => ruleFor(ledger, id)?.standing !== "forgotten";
  const endings = newEndings(ledger, reading).filter(({ id }) => isWanted(id) && isWanted(JUDGED_PATTERN));
  noteSessions(ledger, [...reading.sessions, ...reading.flags.sessions], now);
  const patterns = tally(ledger, patternsOf(reading)).fresh.filter(({ id, kind }) => kind === "flag" || isWanted(id));
  if (patterns.length + endings.length === 0) return null;

  const sessions = new Map<string, number>();
  for (const { pattern } of ledger.occurrences) sessions.set(pattern, (sessions.get(pattern) ?? 0) + 1);
  const weightOf = ({ id, kind }: Pattern): number =>
    WEIGHTS[kind] * (sessions.get(id) ?? 0) * (ruleFor(ledger, id)?.failures ? FAILED_RULE_WEIGHT : 1);
  const quote = (text: string, length: number): string => oneLine(withoutHomePaths(text, place), length);

  const inForce = ledger.rules.filter(isInForce).toSorted((one, other) => other.neededAt - one.neededAt);
  const rules = section(inForce, RULES_TOKENS, (rule) => ({
    rule: quote(rule.text, 500),
    is: rule.standing,
    verdict: effectOf(ledger, rule)?.verdict,
  }));
  const distinct = [...new Map(endings.map((ending) => [`${ending.id} ${ending.closingWords}`, ending])).values()];
  const endingsRoom = patterns.length > 0 ? ENDINGS_TOKENS : DIGEST_TOKENS - rules.tokens;
  const endingsSection = section(distinct, endingsRoom, ({ id, failedCommand, closingWords }, { length }) => ({
    id,
    failed: quote(failedCommand, Math.min(length, 200)),
    closingWords: quote(closingWords, length),
    ...historyOf(ruleFor(ledger, JUDGED_PATTERN), { length, examples: 0 }, quote),
  }));
  const ranked = patterns.toSorted((one, other) => weightOf(other) - weightOf(one));
  const patternsSection = section(ranked, DIGEST_TOKENS - rules.tokens - endingsSection.tokens, (pattern, detail) => ({
    id: pattern.id,
    kind: pattern.kind,
    title: titleOf(pattern, detail, quote),
    sessions: sessions.get(pattern.id),
    ...examplesOf(pattern, detail, quote),
    ...historyOf(ruleFor(ledger, pattern.id), detail, quote),
  }));
  return {
    isGlobal: projectRoot === null,
    sessions: reading.sessions.length,
    patterns: patternsSection,
    endings: endingsSection,
    rules,
  };
}

type Quote = (text: string, length: number) => string;

/** A correction's title would only repeat the start of its example. */
function titleOf({ kind, title }: Pattern, { length }: Detail, quote: Quote): string | undefined {
  return kind === "user-correction" ? undefined : quote(title, kind === "flag" ? Math.max(length, 200) : length);
}

function examplesOf({ kind, observations, occurrences }: Pattern, { length, examples }: Detail, quote: Quote): object {
  if (kind === "flag" || examples === 0) return {};
  const noticed = observations.slice(0, examples).map((observation) => quote(observation, length));
  return {
    noticed: noticed.length > 0 ? noticed : undefined,
    examples: occurrences.slice(-examples).map(({ evidence, context, times }) => {
      // Line by line, or a long command would push out what worked next. The person's words are all of a correction.
      const lines = context.split("\n").filter(Boolean).slice(0, CONTEXT_LINES);
      const isTold = kind === "user-correction" ? lines.length > 0 : context.includes(evidence.quote);
      const log = (isTold ? lines : [evidence.quote, ...lines]).map((line) =>
        line.startsWith("They said:") ? bothEnds(quote(line, line.length), 2 * length) : quote(line, length),
      );
      return { log, times: times > 1 ? times : undefined };
    }),
  };
}

/** People quote first and come to their point last. */
function bothEnds(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)} … ${text.slice(-length / 2)}` : text;
}

function historyOf(rule: Rule | undefined, { length, examples }: Detail, quote: Quote): object {
  if (!rule || rule.standing === "forgotten") return {};
  const tried = rule.tried.filter(({ failures }) => failures > 0).slice(-(examples + 2));
  return {
    rule: quote(rule.text, Math.max(length, 200)),
    outcome: outcomeOf(rule),
    alsoFailed: tried.length > 0 ? tried.map(({ text }) => quote(text, length)) : undefined,
  };
}

function outcomeOf({ standing, failures }: Rule): string {
  if (standing === "expired") return "held while in force, then expired";
  return failures > 0 ? `FAILED: the pattern recurred in ${failures} of the sessions that had this rule` : "stands";
}
