import type { Overview, RuleOverview } from "../result.ts";
import { effectOf } from "./effect.ts";
import type { MemoryLedger, Rule } from "./ledger.ts";
import { replacedBy } from "./rules.ts";

/** `gaps` are the folders in which an agent now lacks the rules. */
export function overviewOf(ledger: MemoryLedger, gaps: string[] = []): Overview {
  const withStanding = (standing: Rule["standing"]): RuleOverview[] =>
    ledger.rules
      .filter((rule) => rule.standing === standing)
      .map((rule) => ({
        id: rule.id,
        rule: rule.text,
        recurrences: rule.recurrences,
        patterns: [...rule.patterns],
        tried: rule.tried.map(({ text }) => text),
        delivered: rule.deliveredAt !== null && gaps.length === 0,
        ...effectOf(rule),
      }));
  return {
    lessons: withStanding("lesson"),
    corrections: withStanding("correction"),
    held: ledger.held.map((held) => {
      const replaces = replacedBy(ledger, held);
      return { id: held.id, rule: held.text, why: held.why, ...(replaces.length > 0 && { replaces }) };
    }),
    missingIn: gaps,
  };
}
