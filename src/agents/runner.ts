import { readLines } from "../system/lines.ts";
import type { Exit } from "../system/process.ts";
import { inScratchFolder } from "../system/scratch.ts";
import { parseJson } from "../system/text.ts";
import type { Adapter, Invocation } from "./adapter.ts";
import type { AgentSettings, CallRequest, CallResult, Driver, Failure, FailureKind } from "./agent.ts";
import { failureOfExit, startAgent, tidyUp } from "./agent-process.ts";
import { agentEnvironment } from "./environment.ts";
import { classify } from "./failures.ts";
import { StreamState } from "./progress.ts";
import { rejectedFlags } from "./rejected-flags.ts";
import { agentEventOf, type StreamEvent } from "./stream-events.ts";
import { meterTokens } from "./token-meter.ts";
import { NO_USAGE } from "./usage.ts";

/** Failures in which a request is turned away unread. */
const REFUSALS: FailureKind[] = ["setup", "login", "usage-limit"];

const OVER_LIMIT: Failure = { kind: "budget", message: "it had used what the run's limits left it" };

/** Drives a CLI that an adapter describes. */
export function cliDriver(adapter: Adapter): Driver {
  return {
    endpoint: adapter.endpoint,
    async call(request, settings) {
      const undos = request.isolation && adapter.prepare?.(request, request.isolation);
      try {
        return await call(adapter, settings, { ...request, env: agentEnvironment(request.env, settings) });
      } finally {
        for (const undo of undos ?? []) undo();
      }
    },
  };
}

async function call(adapter: Adapter, settings: AgentSettings, asked: CallRequest): Promise<CallResult> {
  const launch = await adapter.launch(asked, settings);
  if ("kind" in launch) return { kind: "failed", failure: launch, usage: NO_USAGE };
  const request = { ...asked, prompt: launch.prompt, env: { ...asked.env, ...launch.env } };
  const { inPrivate } = launch;
  if (!inPrivate) return converse(adapter, settings, launch, request);
  return inScratchFolder((folder) => {
    const { args = [], env } = inPrivate(folder);
    const sandbox = request.sandbox?.with({ writable: [folder] }) ?? null;
    const invocation = { ...launch, args: [...args, ...launch.args] };
    return converse(adapter, settings, invocation, { ...request, sandbox, env: { ...request.env, ...env } });
  });
}

async function converse(
  adapter: Adapter,
  settings: AgentSettings,
  launch: Invocation,
  request: CallRequest,
): Promise<CallResult> {
  let ending: NodeJS.Timeout | undefined;
  let isUsingTool = false;
  const report = (event: StreamEvent): void => {
    const heard = agentEventOf(event);
    if (heard) request.onEvent(heard);
    if (event.type !== "usage") isUsingTool = event.type === "tool-call" && event.tool !== adapter.replyTool;
    // At any other time, the answer that has been paid for may be on its way.
    if (!isUsingTool || progress.outcome) return;
    const { usage } = progress;
    const known = launch.tellsCostLater ? { ...usage, costUsd: usage.costUsd ?? 0 } : usage;
    if (request.isOverLimit?.(known)) progress.stop(OVER_LIMIT);
  };
  const progress = new StreamState(report, (ms) => {
    clearTimeout(ending);
    if (ms !== undefined) ending = setTimeout(agent.end, ms).unref();
  });
  const reader = adapter.parser(progress, settings);
  const input = reader.converse ? "pipe" : launch.input === undefined ? undefined : { text: launch.input };
  const agent = startAgent([...settings.command, ...launch.args], request, input);
  let hasSpoken = false;
  const onLine = (line: string): void => {
    if (!line.startsWith("{")) return;
    hasSpoken = true;
    reader.onEvent(parseJson(line));
  };
  try {
    if (agent.child.stdin) reader.converse?.(agent.child.stdin, request);
    const output = readLines(agent.stdout, onLine, agent.exit);
    await Promise.all([
      output,
      adapter.tokenLog && meterTokens(adapter.tokenLog, progress, request, output),
      reader.onStderr && readLines(agent.stderr, reader.onStderr, agent.exit),
    ]);
  } finally {
    agent.end();
    const { kind } = await agent.exit;
    clearTimeout(ending);
    if (launch.afterCut && kind !== "exited" && kind !== "not-started")
      await tidyUp([...settings.command, ...launch.afterCut], request);
  }

  const { outcome, usage, restUntil } = progress;
  if (outcome?.kind === "answered" && outcome.reply.trim()) {
    return { ...outcome, usage, restUntil, withoutWebSearch: launch.withoutWebSearch };
  }
  const exit = await agent.exit;
  const hasBalked = !hasSpoken && exit.kind === "exited" && !progress.stoppedBy;
  const rejection = hasBalked ? await rejectedFlags([agent.stderr, agent.stdout], settings, request) : undefined;
  const failure = rejection ?? failureOf(progress, exit, request);
  const nothingSpent = REFUSALS.includes(failure.kind) && !progress.hasWorked && usage.inputTokens === 0;
  return {
    kind: "failed",
    failure: failure.kind === "login" ? { ...failure, hint: adapter.loginHint } : failure,
    usage: nothingSpent ? NO_USAGE : usage,
  };
}

function failureOf({ stoppedBy, outcome }: StreamState, exit: Exit, request: CallRequest): Failure {
  if (stoppedBy) return stoppedBy;
  // An agent that pawl ends from outside may report an error, which is only the effect.
  const cutShort = exit.kind === "timeout" || exit.kind === "not-started" || request.signal.aborted;
  if (cutShort) return failureOfExit(exit, request);
  if (outcome) return outcome.kind === "failed" ? outcome.failure : { kind: "crash", message: "its answer was empty" };
  return classify(failureOfExit(exit, request).message);
}
