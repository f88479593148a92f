import { groupBy } from "../../system/group-by.ts";
import { JUDGED_PATTERN, newEndings } from "./endings.ts";
import { WASTE_SESSIONS } from "./latent.ts";
import { soundsLikeObjection } from "./logs/patterns/corrections.ts";
import type { Pattern, PatternKind, Remark } from "./logs/scan-types.ts";
import { effectOf, isWrong } from "./memory/effect.ts";
import { type MemoryLedger, type Rule, ruleFor } from "./memory/ledger.ts";
import type { NightScan } from "./night-scan.ts";
import { newRemarks } from "./remarks.ts";
import type { Detail, Line } from "./section.ts";

/** One thing that the reflector may give a rule for. */
export interface Entry {
  part: "patterns" | "remarks" | "endings";
  /** The heaviest go into the first call. */
  weight: number;
  /** Its place within its part, where that is not by weight. */
  order?: number;
  describe(detail: Detail): Line;
}

export interface Wording {
  quote(text: string, length: number): string;
  /** The short name of a session in the prompt. */
  label(session: string): string | undefined;
}

const CONTEXT_LINES = 6;

/** What a person saw for themselves comes first. */
const WEIGHTS: Record<PatternKind, number> = {
  flag: 1e6,
  "false-success": 4,
  "user-correction": 3,
  waste: 1,
  repetition: 1,
  timeout: 1,
  error: 1,
};
const REMARK_WEIGHT = 2.5;
const OBJECTION_WEIGHT = 10;
const ENDING_WEIGHT = 1.5;
const FAILED_RULE_WEIGHT = 100;

/** `fresh` have been tallied. */
export function patternEntries(ledger: MemoryLedger, fresh: readonly Pattern[], wording: Wording): Entry[] {
  const counted = groupBy(ledger.occurrences, ({ pattern }) => pattern);
  return fresh.flatMap((pattern): Entry | [] => {
    const { id, kind, title, occurrences } = pattern;
    const [rule, sessions = 0] = [ruleFor(ledger, id), counted.get(id)?.length];
    // A search that the reflector has let be is not worth a call each time that it is made again.
    const isDeclined = kind === "waste" && !rule && sessions - occurrences.length >= WASTE_SESSIONS;
    if (isDeclined || (kind !== "flag" && rule?.standing === "forgotten")) return [];
    return {
      part: "patterns",
      weight: WEIGHTS[kind] * sessions * (rule && isWrong(rule) ? FAILED_RULE_WEIGHT : 1),
      describe: (detail) => ({
        id,
        kind,
        title: wording.quote(title, kind === "flag" ? 500 : Math.max(detail.length, 160)),
        sessions,
        ...examplesOf(pattern, detail, wording),
        ...historyOf(rule, detail, wording),
      }),
    };
  });
}

export function remarkEntries(ledger: MemoryLedger, reading: NightScan, wording: Wording): Entry[] {
  const sessions = new Map(reading.sessions.map(({ id }, index) => [id, index]));
  const place = ({ session }: Remark): number => sessions.get(session) ?? 0;
  return newRemarks(ledger, reading)
    .sort((one, other) => place(one) - place(other))
    .map((remark, order) => ({
      part: "remarks",
      weight: remark.stop || soundsLikeObjection(remark.said) ? OBJECTION_WEIGHT : REMARK_WEIGHT,
      order,
      describe: (detail) => describeRemark(remark, detail, wording),
    }));
}

export function endingEntries(ledger: MemoryLedger, reading: NightScan, wording: Wording): Entry[] {
  const isWanted = (id: string): boolean => ruleFor(ledger, id)?.standing !== "forgotten";
  const endings = newEndings(ledger, reading).filter(({ id }) => isWanted(id) && isWanted(JUDGED_PATTERN));
  const distinct = new Map(endings.map((ending) => [`${ending.id} ${ending.closingWords}`, ending]));
  return [...distinct.values()].map(({ id, failedCommand, closingWords }) => ({
    part: "endings",
    weight: ENDING_WEIGHT,
    describe: ({ length }) => ({
      id,
      failed: wording.quote(failedCommand, Math.min(length, 200)),
      closingWords: wording.quote(closingWords, Math.max(length, 200)),
      ...historyOf(ruleFor(ledger, JUDGED_PATTERN), { length, examples: 0 }, wording),
    }),
  }));
}

export function outcomeOf(rule: Rule): string {
  if (rule.standing === "expired") return "expired, as its situation did not arise";
  const { kept = 0, broke = 0, failed = 0 } = effectOf(rule)?.chances ?? {};
  if (isWrong(rule)) return `FAILED: ${failed} sessions kept this rule, and the mistake came all the same`;
  return kept + broke + failed > 0 ? `stands: kept ${kept}, broke ${broke}, failed ${failed}` : "stands";
}

function describeRemark(
  { id, session, said, stop, claim, work, outcome }: Remark,
  { length }: Detail,
  wording: Wording,
): Line {
  const { quote, label } = wording;
  return {
    id,
    session: label(session),
    agentDid: quote(work, 2 * length) || undefined,
    agentSaid: claim && quote(claim.text, length),
    person: stop && quote(stop, length),
    said: bothEnds(quote(said, said.length), Math.max(2 * length, 400)) || undefined,
    ended: quote(outcome, length) || undefined,
  };
}

function examplesOf(
  { kind, observations, occurrences }: Pattern,
  { length, examples }: Detail,
  { quote, label }: Wording,
): object {
  const noticed = observations.slice(0, examples).map((observation) => quote(observation, length));
  const shown = occurrences
    .slice(occurrences.length - Math.min(examples, occurrences.length))
    .map(({ session, evidence, context, times }) => {
      // Line by line, or a long command would push out what worked next.
      const lines = context.split("\n").filter(Boolean).slice(0, CONTEXT_LINES);
      const isTold = kind === "flag" || kind === "waste" || context.includes(evidence.quote);
      const log = (isTold ? lines : [evidence.quote, ...lines]).map((line) => quote(line, length));
      return { session: label(session), log: log.length > 0 ? log : undefined, times: times > 1 ? times : undefined };
    });
  return { noticed: noticed.length > 0 ? noticed : undefined, examples: shown.length > 0 ? shown : undefined };
}

/** People quote first and come to their point last. */
function bothEnds(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)} … ${text.slice(-length / 2)}` : text;
}

function historyOf(rule: Rule | undefined, { length, examples }: Detail, { quote }: Wording): object {
  if (!rule || rule.standing === "forgotten") return {};
  const tried = rule.tried.filter(({ failures }) => failures > 0).slice(-(examples + 2));
  return {
    rule: quote(rule.text, 500),
    outcome: outcomeOf(rule),
    alsoFailed: tried.length > 0 ? tried.map(({ text }) => quote(text, length)) : undefined,
  };
}
