import type { NextCommand } from "../../engine/events.ts";
import { describeEffort, describeStanding, nextCommands } from "../../engine/narration.ts";
import { statusOf } from "../../engine/result.ts";
import type { RunState } from "../../engine/state.ts";
import { listSome, printable } from "../../system/text.ts";
import { styled, table } from "./style.ts";

/** What happened, why, and what to type next. */
export function summaryOf(
  state: RunState,
  stream: NodeJS.WriteStream,
  { isDriven = false, next = isDriven ? [] : nextCommands(state) }: { isDriven?: boolean; next?: NextCommand[] },
): string {
  const { branch, ending, standing, flaky } = state;
  const status = statusOf(state, isDriven);
  const reason = ending?.reason ?? (isDriven ? "It is still at work." : "Its process ended before it did.");
  const checks = standing && standing.checks.total > 0 ? `: ${describeStanding(standing)}` : "";
  const details = [
    ending?.hint,
    ...(ending?.highlights ?? []),
    describeEffort(state),
    branch && `Branch ${branch.origin.branch}, at ${branch.checkpoint.slice(0, 7)}${checks}`,
    flaky.size > 0 && `Flaky: ${listSome([...flaky])}`,
  ].filter((line) => typeof line === "string");
  const commands = table(next.map(({ command, purpose }) => [`  ${command}`, `# ${purpose}`]));
  const headline = styled(["bold", status === "done" ? "green" : "yellow"], `${status}: ${printable(reason)}`, stream);
  return [
    "",
    headline,
    ...[...details, ...(next.length > 0 ? ["", "Next:", ...commands] : [])].map(printable),
    "",
  ].join("\n");
}
