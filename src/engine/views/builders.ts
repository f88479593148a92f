import { describeStanding } from "../../checks/describe.ts";
import { groupBy } from "../../system/group-by.ts";
import { count, escaped, markdownTable } from "../../system/text.ts";
import type { BuilderRecord } from "../events.ts";
import { addSpending, NOTHING_SPENT } from "../records/state.ts";
import { describeCost } from "./effort.ts";

/** A line for each builder: whether it won, and what it cost over all rounds. */
export function builderTotals(records: readonly BuilderRecord[]): string[] {
  return [...groupBy(records, nameOfBuilder)].map(([name, own]) => {
    const won = own.find(({ fate }) => fate === "won");
    return `${name}${won ? ` won in round ${won.round}` : ""}: ${describeSpending(own)}`;
  });
}

/** For `report.md`. */
export function buildersSection(records: readonly BuilderRecord[], { hasRefs = true } = {}): string {
  if (records.length === 0) return "";
  const rows = records.map((record) => {
    const { round, fate, checks, diffLines, reason, ref } = record;
    const standing = checks && checks.checks.total > 0 ? describeStanding(checks) : "";
    const cost = describeSpending([record]);
    return [
      `${round}`,
      nameOfBuilder(record),
      fate,
      standing,
      `${diffLines ?? ""}`,
      cost,
      reason,
      ...(hasRefs ? [ref ?? ""] : []),
    ];
  });
  const totals = builderTotals(records).map((line) => `- ${escaped(line)}`);
  const titles = ["Round", "Builder", "Fate", "Checks", "Lines changed", "Cost", "Why", ...(hasRefs ? ["Ref"] : [])];
  const table = markdownTable(titles, rows);
  return ["## Builders", totals.join("\n"), table].join("\n\n");
}

export function nameOfBuilder({ name, agent }: BuilderRecord): string {
  return agent === null ? name : `${name} (${agent})`;
}

function describeSpending(records: readonly BuilderRecord[]): string {
  const usage = records.map(({ usage }) => usage).reduce(addSpending, NOTHING_SPENT);
  const tokens = usage.inputTokens + usage.outputTokens;
  return `${tokens > 0 ? `${count(tokens, "token")}, ` : ""}${describeCost(usage)}`;
}
