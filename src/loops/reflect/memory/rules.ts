import type { Config } from "../../../config/schema.ts";
import { DAY } from "../../../system/duration.ts";
import type { RuleChange } from "../result.ts";
import { sessionsHit } from "./effect.ts";
import { addRule, isInForce, type MemoryLedger, type Rule, reword, type Suggestion, setStanding } from "./ledger.ts";
import { faultOf, riskOf } from "./screening.ts";
import { idOf, isSameWording } from "./wording.ts";

export type Thresholds = Pick<Config["reflect"], "promoteAfter" | "withinDays" | "expireAfterDays">;

/** What happened to a rule. */
/** Takes, holds or refuses each of the reflector's suggestions. */
export function consider(ledger: MemoryLedger, suggestions: readonly Suggestion[], now: number): RuleChange[] {
  const settled = new Set<Rule>();
  return suggestions.flatMap((suggestion): RuleChange | [] => {
    const { text, patterns } = suggestion;
    const id = idOf(text);
    const owners = ownersOf(ledger, suggestion);
    const twin = twinOf(ledger, text);
    if (twin && patterns.every((pattern) => twin.patterns.includes(pattern))) {
      settled.add(twin);
      return twin.failures > 0 ? { kind: "refused", id, text, why: "has failed already" } : [];
    }
    const fault = twin ? undefined : (faultOf(text) ?? objectionTo(text, ledger, owners));
    if (fault) return { kind: "refused", id, text, why: fault };

    const replacesPersons = owners.some((owner) => owner !== twin && owner.byPerson && isInForce(owner));
    const why = replacesPersons ? "would replace a rule of yours" : !twin && riskOf(text);
    if (!why) return adoptRule(ledger, suggestion, now, settled);
    dropHeld(ledger, suggestion);
    ledger.held.push({ ...suggestion, id, why });
    return { kind: "held", id, text, why };
  });
}

/**
 * Puts a suggestion in force: as one more pattern of a rule that says the same, as the new wording of its pattern's
 * rule, or as a new correction. A rule in `settled` has been given its wording for tonight.
 */
export function adoptRule(
  ledger: MemoryLedger,
  suggestion: Suggestion,
  now: number,
  settled = new Set<Rule>(),
): RuleChange {
  const { text, patterns, title, evidence } = suggestion;
  const owners = ownersOf(ledger, suggestion);
  const free = owners.filter((owner) => !settled.has(owner) && owner.standing !== "forgotten");
  const twin = twinOf(ledger, text);
  const heir = twin ?? free.find(({ standing }) => standing === "lesson") ?? free[0];
  const kind = twin ? "merged" : heir && isInForce(heir) ? "reworded" : "added";
  const rule = heir ?? addRule(ledger, { id: patterns[0] ?? idOf(text), text, neededAt: now });

  if (!isSameWording(rule.text, text)) reword(rule, text, { byPerson: false });
  if (!isInForce(rule)) setStanding(rule, "correction");
  rule.patterns = [...new Set([...rule.patterns, ...patterns])];
  Object.assign(rule, { neededAt: now, title: rule.title || title, evidence });
  for (const owner of owners) if (owner !== rule) handOver(ledger, owner, rule);
  dropHeld(ledger, suggestion);
  settled.add(rule);
  return { kind, id: rule.id, text: rule.text };
}

/** Makes a lesson of the rule for each of these patterns that enough sessions showed close enough together. */
export function promote(ledger: MemoryLedger, patterns: readonly string[], thresholds: Thresholds): RuleChange[] {
  const { promoteAfter, withinDays } = thresholds;
  const due = ownersOf(ledger, { patterns }).filter((rule) => {
    if (rule.standing !== "correction" && rule.standing !== "expired") return false;
    const times = [...sessionsHit(ledger, rule).values()].sort((one, other) => one - other);
    return times.some((first, index) => (times[index + promoteAfter - 1] ?? Infinity) - first <= withinDays * DAY);
  });
  for (const rule of due) setStanding(rule, "lesson");
  return due.map(({ id, text }) => ({ kind: "promoted", id, text }));
}

export function expire({ rules }: MemoryLedger, { expireAfterDays }: Thresholds, now: number): RuleChange[] {
  const due = rules.filter(
    ({ standing, byPerson, neededAt }) =>
      standing === "correction" && !byPerson && now - neededAt > expireAfterDays * DAY,
  );
  for (const rule of due) setStanding(rule, "expired");
  return due.map(({ id, text }) => ({ kind: "expired", id, text }));
}

function objectionTo(text: string, { rules }: MemoryLedger, owners: readonly Rule[]): string | undefined {
  const says = (other: { text: string }): boolean => isSameWording(other.text, text);
  if (rules.some((rule) => rule.standing === "forgotten" && says(rule))) return "is one that you deleted";
  const hasFailed = owners.some(({ tried }) => tried.some((old) => old.failures > 0 && says(old)));
  return hasFailed ? "has failed already" : undefined;
}

/** A rule that is left with no pattern has been replaced, and its heir takes its rank and its history. */
function handOver(ledger: MemoryLedger, owner: Rule, heir: Rule): void {
  owner.patterns = owner.patterns.filter((pattern) => !heir.patterns.includes(pattern));
  if (owner.patterns.length > 0 || owner.standing === "forgotten") return;
  if (owner.standing === "lesson") setStanding(heir, "lesson");
  heir.tried.push(...owner.tried, { text: owner.text, failures: owner.failures });
  ledger.rules = ledger.rules.filter((rule) => rule !== owner);
}

function ownersOf({ rules }: MemoryLedger, { patterns }: { patterns: readonly string[] }): Rule[] {
  return rules.filter((rule) => rule.patterns.some((pattern) => patterns.includes(pattern)));
}

function twinOf({ rules }: MemoryLedger, text: string): Rule | undefined {
  return rules.find((rule) => isInForce(rule) && isSameWording(rule.text, text));
}

function dropHeld(ledger: MemoryLedger, { patterns }: Suggestion): void {
  ledger.held = ledger.held.filter((held) => !held.patterns.every((pattern) => patterns.includes(pattern)));
}
