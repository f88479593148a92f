import type { Config } from "../../../config/schema.ts";
import { DAY } from "../../../system/duration.ts";
import type { RuleChange } from "../result.ts";
import { effectOf, isWrong, sessionsHit } from "./effect.ts";
import {
  addRule,
  isInForce,
  type MemoryLedger,
  type Rule,
  reword,
  ruleFor,
  type Suggestion,
  setStanding,
} from "./ledger.ts";
import { faultOf, riskOf } from "./screening.ts";
import { idOf, isSameWording } from "./wording.ts";

export type Thresholds = Pick<Config["reflect"], "promoteAfter" | "withinDays" | "expireAfterDays">;

/** Takes, holds or refuses each of the reflector's suggestions. */
export function consider(ledger: MemoryLedger, suggestions: readonly Suggestion[], now: number): RuleChange[] {
  const settled = new Set<Rule>();
  // It takes evidence to rewrite a rule. What would replace one of the person's is put to them.
  const sound = ledger.rules.filter((rule) => isInForce(rule) && !rule.byPerson && !isWrong(rule));
  return suggestions.flatMap((given): RuleChange | [] => {
    const { text } = given;
    const id = idOf(text);
    const twin = twinOf(ledger, text);
    if (twin && given.patterns.every((pattern) => twin.patterns.includes(pattern))) {
      settled.add(twin);
      return isWrong(twin) ? { kind: "refused", id, text, why: "has failed already" } : [];
    }
    // The person may change their mind at once.
    const standing = ownersOf(ledger, given).filter(
      (owner) => !twin && sound.includes(owner) && !(given.isAskedFor && given.replaces === owner.id),
    );
    const suggestion = {
      ...given,
      patterns: given.patterns.filter((pattern) => !standing.some(({ patterns }) => patterns.includes(pattern))),
      replaces: standing.some((owner) => owner.id === given.replaces) ? undefined : given.replaces,
    };
    const owners = ownersOf(ledger, suggestion);
    const fault = twin ? undefined : (faultOf(text) ?? objectionTo(text, ledger, owners));
    if (fault || suggestion.patterns.length === 0) {
      return { kind: "refused", id, text, why: fault ?? "would rewrite one that has not proved wrong" };
    }

    const replacesPersons = owners.some((owner) => owner !== twin && owner.byPerson && isInForce(owner));
    const why = replacesPersons ? "would replace a rule of yours" : !twin && riskOf(text);
    if (!why) return adoptRule(ledger, suggestion, now, settled);
    dropHeld(ledger, suggestion);
    ledger.held = [...ledger.held.filter((held) => held.id !== id), { ...suggestion, id, why }];
    return { kind: "held", id, text, why };
  });
}

/** Ties new patterns to the rule in force that a suggestion repeats or means to replace: they are evidence on it. */
export function join(ledger: MemoryLedger, suggestions: readonly Suggestion[]): RuleChange[] {
  return suggestions.flatMap(({ text, patterns, replaces, isAskedFor }): RuleChange | [] => {
    const replaced = ledger.rules.find((rule) => rule.id === replaces && isInForce(rule));
    const rule = twinOf(ledger, text) ?? replaced;
    const free = patterns.filter((pattern) => !ruleFor(ledger, pattern));
    if (!rule || free.length === 0) return [];
    rule.patterns.push(...free);
    rule.isAskedFor ||= isAskedFor;
    return { kind: "merged", id: rule.id, text: rule.text };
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
  const { text, patterns, title, evidence, situation, isNarrow, isSlip, isAskedFor } = suggestion;
  const owners = ownersOf(ledger, suggestion);
  const free = owners.filter((owner) => !settled.has(owner) && owner.standing !== "forgotten");
  const twin = twinOf(ledger, text);
  const heir = twin ?? free.find(({ standing }) => standing === "lesson") ?? free[0];
  const kind = twin ? "merged" : heir && isInForce(heir) ? "reworded" : "added";
  const rule = heir ?? addRule(ledger, { id: patterns[0] ?? idOf(text), text, neededAt: now });

  if (!isSameWording(rule.text, text)) reword(rule, text, { byPerson: false });
  if (!isInForce(rule)) setStanding(rule, "correction");
  rule.patterns = [...new Set([...rule.patterns, ...patterns])];
  rule.situation = [...new Set([...rule.situation, ...situation])];
  rule.isAskedFor ||= isAskedFor;
  if (!twin) Object.assign(rule, { isNarrow, isSlip });
  Object.assign(rule, { neededAt: now, title: rule.title || title, evidence });
  for (const owner of owners) if (owner !== rule) handOver(ledger, owner, rule);
  dropHeld(ledger, suggestion);
  settled.add(rule);
  return { kind, id: rule.id, text: rule.text };
}

/** The texts of the rules that adopting a suggestion would take out of force. It is tried on a copy. */
export function replacedBy(ledger: MemoryLedger, suggestion: Suggestion): string[] {
  const tried = { ...ledger, rules: structuredClone(ledger.rules) };
  adoptRule(tried, suggestion, 0);
  return ledger.rules.filter((rule) => isInForce(rule) && !twinOf(tried, rule.text)).map(({ text }) => text);
}

/** Makes a lesson of each `tested` rule that works, and of each rule for these patterns that was needed often enough. */
export function promote(
  ledger: MemoryLedger,
  patterns: readonly string[],
  thresholds: Thresholds,
  tested: readonly Rule[] = [],
): RuleChange[] {
  const { promoteAfter, withinDays } = thresholds;
  const recurring = ownersOf(ledger, { patterns });
  const due = ledger.rules.filter((rule) => {
    // Only on a new chance, or the next night would redo what the person has undone.
    if (rule.standing === "correction" && tested.includes(rule) && effectOf(rule)?.verdict === "working") return true;
    if ((rule.standing !== "correction" && rule.standing !== "expired") || !recurring.includes(rule)) return false;
    const times = [...sessionsHit(ledger, rule).values()].sort((one, other) => one - other);
    return times.some((first, index) => (times[index + promoteAfter - 1] ?? Infinity) - first <= withinDays * DAY);
  });
  for (const rule of due) setStanding(rule, "lesson");
  return due.map(({ id, text }) => ({ kind: "promoted", id, text }));
}

/** A day without sessions gave no rule a chance. */
export function expire({ rules, activeDays }: MemoryLedger, { expireAfterDays }: Thresholds): RuleChange[] {
  const due = rules.filter(({ standing, byPerson, isAskedFor, neededAt }) => {
    if (standing !== "correction" || byPerson || isAskedFor) return false;
    return activeDays.filter((time) => time > neededAt).length >= expireAfterDays;
  });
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

function ownersOf(
  { rules }: MemoryLedger,
  { patterns, replaces }: { patterns: readonly string[]; replaces?: string | undefined },
): Rule[] {
  return rules.filter((rule) => rule.id === replaces || rule.patterns.some((pattern) => patterns.includes(pattern)));
}

function twinOf({ rules }: MemoryLedger, text: string): Rule | undefined {
  return rules.find((rule) => isInForce(rule) && isSameWording(rule.text, text));
}

function dropHeld(ledger: MemoryLedger, { patterns }: Suggestion): void {
  ledger.held = ledger.held.filter((held) => !held.patterns.every((pattern) => patterns.includes(pattern)));
}
