import type { Overview, RuleOverview } from "../result.ts";
import { effectOf } from "./effect.ts";
import type { MemoryLedger, Rule } from "./ledger.ts";

export function overviewOf(ledger: MemoryLedger): Overview {
  const withStanding = (standing: Rule["standing"]): RuleOverview[] =>
    ledger.rules
      .filter((rule) => rule.standing === standing)
      .map((rule) => ({
        id: rule.id,
        rule: rule.text,
        recurrences: rule.recurrences,
        patterns: [...rule.patterns],
        tried: rule.tried.map(({ text }) => text),
        delivered: rule.deliveredAt !== null,
        ...effectOf(ledger, rule),
      }));
  return {
    lessons: withStanding("lesson"),
    corrections: withStanding("correction"),
    held: ledger.held.map(({ id, text, why }) => ({ id, rule: text, why })),
  };
}
