import { readLines } from "../system/lines.ts";
import { parseJson } from "../system/text.ts";
import type { Adapter } from "./adapter.ts";
import type { Agent, CallRequest, CallResult } from "./agent.ts";
import { failureOfExit, QUIET_MS, startAgent } from "./agent-process.ts";
import { agentEnvironment } from "./environment.ts";
import { classify } from "./failures.ts";
import type { AgentSettings } from "./kind.ts";
import { Progress } from "./progress.ts";
import { resultOf } from "./result.ts";

/** Makes an agent of a CLI that an adapter describes. */
export function cliAgent(adapter: Adapter, settings: AgentSettings): Agent {
  return { call: (request) => call(adapter, settings, { ...request, env: agentEnvironment(request.env, settings) }) };
}

async function call(adapter: Adapter, settings: AgentSettings, request: CallRequest): Promise<CallResult> {
  const { args, prompt, env, withoutWebSearch } = adapter.launch(request, settings);
  const progress = new Progress(request.onEvent);
  const reader = adapter.reader(progress, settings);
  const agent = startAgent([...settings.command, ...args], { ...request, prompt, env: { ...request.env, ...env } });

  const quiet = setTimeout(() => progress.outcome && agent.end(), QUIET_MS);
  const follow = (path: string, read: (line: string) => void): Promise<void> => {
    const onLine = (line: string): void => {
      const before = progress.outcome;
      read(line);
      if (progress.stoppedBy) agent.end();
      else if (progress.outcome !== before) quiet.refresh();
    };
    return readLines(path, onLine, agent.exit);
  };
  try {
    await Promise.all([
      follow(agent.stdout, (line) => line.startsWith("{") && reader.onEvent(parseJson(line))),
      reader.onStderr && follow(agent.stderr, reader.onStderr),
    ]);
  } finally {
    agent.end();
    await agent.exit;
    clearTimeout(quiet);
  }

  const ending = failureOfExit(await agent.exit, request);
  const failure = ending.kind === "crash" ? classify(ending.message) : ending;
  return { ...resultOf(progress, failure, adapter.loginHint), withoutWebSearch };
}
