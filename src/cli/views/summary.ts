import { describeRedChecks, describeStanding } from "../../checks/describe.ts";
import type { NextCommand } from "../../engine/events.ts";
import type { RunState } from "../../engine/records/state.ts";
import { builderTotals } from "../../engine/views/builders.ts";
import { describeEffort } from "../../engine/views/effort.ts";
import { nextCommands } from "../../engine/views/next-commands.ts";
import { endingOf, statusOf } from "../../engine/views/result.ts";
import { styled } from "../../system/terminal.ts";
import { listSome, printable } from "../../system/text.ts";

const MAX_ALIGNED = 50;

/** What happened, why, and what to type next. */
export function summaryOf(
  state: RunState,
  stream: NodeJS.WriteStream,
  { isDriven = false, next = isDriven ? [] : nextCommands(state) }: { isDriven?: boolean; next?: NextCommand[] },
): string {
  const { branch, standing, flaky, testChanges } = state;
  const ending = endingOf(state, isDriven);
  const status = statusOf(state, isDriven);
  const reason = ending?.reason ?? (isDriven ? "It is still at work." : "Its process ended before it did.");
  const checks = standing && standing.checks.total > 0 ? `: ${describeStanding(standing)}` : "";
  const details = [
    ending?.hint,
    state.offer?.reason,
    ...(ending?.highlights ?? []),
    ...builderTotals(state.builders),
    describeEffort(state),
    branch && `Branch ${branch.origin.branch}, at ${branch.checkpoint.slice(0, 7)}${checks}`,
    ...(standing ? describeRedChecks(standing) : []),
    flaky.size > 0 && `Flaky: ${listSome([...flaky])}`,
    testChanges.size > 0 && "Changes to existing tests:",
    ...[...testChanges].map((line) => `  ${line}`),
  ].filter((line) => typeof line === "string");
  // One long command must not push every comment past the terminal's edge.
  const width = Math.max(0, ...next.map(({ command }) => command.length).filter((length) => length <= MAX_ALIGNED));
  const commands = next.map(({ command, purpose }) => `  ${command.padEnd(width)}  # ${purpose}`);
  const headline = styled(["bold", status === "done" ? "green" : "yellow"], `${status}: ${printable(reason)}`, stream);
  return [
    "",
    headline,
    ...[...details, ...(next.length > 0 ? ["", "Next:", ...commands] : [])].map(printable),
    "",
  ].join("\n");
}
