import { describeCost } from "../../engine/views/effort.ts";
import type { IssueResult } from "../../engine/views/result.ts";
import type { QueueResult } from "../../library/queue/queue-records.ts";
import { styled, table } from "../../system/terminal.ts";
import { oneLine, printable } from "../../system/text.ts";

const MAX_WAITING_SHOWN = 10;
const HEADINGS = ["ISSUE", "STATUS", "COST", "TITLE", "OUTCOME"];

/** How each issue of a queue stands, and what to type next. */
export function tableOf({ issues, status, reason, hint, usage }: QueueResult, stream: NodeJS.WriteStream): string {
  const unshown = new Set(issues.filter((row) => row.status === "waiting").slice(MAX_WAITING_SHOWN));
  const rows = issues.filter((row) => !unshown.has(row));
  const next = rows.flatMap(({ number, next }) => next.map((command) => `  ${printable(command)}  # issue ${number}`));
  const lines = [
    ...(rows.length > 0 ? table([HEADINGS, ...rows.map(cellsOf)]) : []),
    unshown.size > 0 && `and ${unshown.size} more that are waiting`,
    ...(issues.length === 1
      ? []
      : [
          rows.length > 0 && "",
          styled(["bold", status === "done" ? "green" : "yellow"], `${status}: ${printable(reason)}`, stream),
          usage.costUsd !== 0 && `In all: ${describeCost(usage)}`,
          hint,
        ]),
    ...(next.length > 0 ? ["", "Next:", ...next] : []),
  ];
  return `${lines.filter((line) => typeof line === "string").join("\n")}\n`;
}

function cellsOf({ number, status, usage, title, reason, pullRequest }: IssueResult): string[] {
  const outcome = status === "done" && pullRequest ? pullRequest : `${reason} ${pullRequest ?? ""}`;
  const { costUsd, knownCostUsd } = usage;
  const known = `${costUsd === null ? "at least " : ""}$${knownCostUsd.toFixed(2)}`;
  const cost = costUsd === 0 ? "" : costUsd === null && knownCostUsd === 0 ? "unknown" : known;
  return [`#${number}`, status, cost, oneLine(title, 40), oneLine(outcome, 300)];
}
