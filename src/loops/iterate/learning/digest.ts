import type { Delivery, Task } from "../../../api.ts";
import { headingOf, worstFirst } from "../../../ratchet/finding.ts";
import { clip, count, listSome, oneLine } from "../../../system/text.ts";
import type { CommandRun } from "../job/commands.ts";
import type { Round } from "../job/round.ts";

/** The first shows how the workflow did unaided, and the last ones how the requirement ended. */
const ROUNDS_SHOWN = 4;
const MAX_LISTED = 5;

/** What happened while a requirement was built, in a few hundred words a round. An optimizer's quotes must be in it. */
export function digestOfRounds(rounds: readonly Round[]): string {
  return rounds
    .map((round, index) => [`Attempt ${index + 1} of ${rounds.length}`, ...linesOf(round)].join("\n"))
    .filter((_, index) => index === 0 || index > rounds.length - ROUNDS_SHOWN)
    .join("\n\n");
}

/** Quotes from a digest go into the workflow's files, which people commit. */
export const redactTask: Task<string, string> = {
  name: "redact",
  run: async (digest, { secrets }) => secrets.maskLogs(digest),
};

function linesOf({ delivery, commands, tampering, failure, scoring, faults, clash }: Round): string[] {
  const { reply, cutShort } = delivery;
  const gaps = scoring?.answers.filter(({ met }) => met !== "yes") ?? [];
  const findings = worstFirst(scoring?.findings.filter(({ isVerified }) => isVerified) ?? []);
  return [
    ...commands.before.map(describeCommand),
    ...describeEffort(delivery),
    cutShort ? `The builder was cut short: ${cutShort}` : `The builder said: ${oneLine(reply.slice(-1000), 1000)}`,
    ...commands.after.map(describeCommand),
    ...tampering.slice(0, MAX_LISTED).map(({ path, offence }) => `pawl undid a change: ${oneLine(path)} ${offence}`),
    ...(failure ? [`A check failed with: ${oneLine(clip(failure, 600), 700)}`] : []),
    ...(scoring ? [`Score: ${scoring.score}`] : []),
    ...gaps
      .slice(0, MAX_LISTED)
      .map(({ id, met, evidence }) => `Criterion ${id}, met: ${met}. ${oneLine(evidence, 300)}`),
    ...findings.slice(0, MAX_LISTED).map((finding) => `Finding, ${oneLine(headingOf(finding), 300)}`),
    faults.length > 0 ? `Not accepted. ${oneLine(faults.join(" "), 600)}` : "Accepted.",
    ...(clash ? [`It had to be built again, since other work was merged first: ${oneLine(clash, 600)}`] : []),
  ];
}

function describeEffort({ trail, tokens }: Delivery): string[] {
  const { toolCalls, actions, failedCommands, failures } = trail;
  const which = toolCalls > actions.length ? "the first and the last" : "in order";
  return [
    ...(toolCalls > 0 ? [`The builder made ${count(toolCalls, "tool call")}, ${which}:`] : []),
    ...actions.map((action) => `  ${action}`),
    ...(failedCommands > 0 ? [`Of its commands, ${failedCommands} failed:`] : []),
    ...failures.map(({ command, output, times }) => `  ${command}${times > 1 ? ` (${times} times)` : ""}: ${output}`),
    ...(tokens > 0 ? [`The builder used ${count(tokens, "token")}.`] : []),
  ];
}

function describeCommand({ name, command, failure, changed }: CommandRun): string {
  const outcome = failure
    ? `it failed: ${oneLine(failure, 300)}`
    : changed.length > 0
      ? `it changed ${listSome(changed)}`
      : "it passed";
  return oneLine(`pawl ran the step ${name}, \`${command}\`, and ${outcome}`, 700);
}
