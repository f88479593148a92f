import { type Effect, effectOf } from "./effect.ts";
import type { MemoryLedger, Rule } from "./ledger.ts";

/** The rules as `--json` gives them. A rule with no pattern has no effect to tell of. */
export interface Overview {
  lessons: RuleOverview[];
  corrections: RuleOverview[];
  held: { id: string; rule: string; why: string }[];
}

export interface RuleOverview extends Partial<Effect> {
  id: string;
  rule: string;
  recurrences: number;
  patterns: string[];
  /** Its earlier wordings. */
  tried: string[];
  /** Whether the agents have it. One that does not fit the size budget is left out. */
  delivered: boolean;
}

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
