import { statSync } from "node:fs";
import { z } from "zod";
import { readTail } from "../../system/files.ts";
import { oneLine, parseJson } from "../../system/text.ts";
import type { AgentSettings, CallRequest, CallResult, Driver } from "../agent.ts";
import { failureOfExit, QUIET_MS, saveFile, startAgent } from "../agent-process.ts";
import { agentEnvironment } from "../environment.ts";
import { givenSkill } from "../isolation.ts";
import { MAX_REPLY_SIZE, promptWithSchema } from "../reply.ts";
import { SKILL_USED } from "../skill-signs.ts";
import { UNKNOWN_USAGE } from "../usage.ts";

const LOOK_MS = 250;

export const driver: Driver = { call };

async function call(request: CallRequest, settings: AgentSettings): Promise<CallResult> {
  const { schema } = request;
  const env = {
    ...agentEnvironment(request.env, settings),
    PAWL_ROLE: request.role,
    PAWL_SKILL: givenSkill(request),
    PAWL_SCHEMA: schema && saveFile(request, "schema.json", JSON.stringify(schema)),
  };
  const prompt = promptWithSchema(request);
  const agent = startAgent([...settings.command, ...settings.args], { ...request, prompt, env });
  const readReply = (): string => readTail(agent.stdout, MAX_REPLY_SIZE);

  let lingered = false;
  const quiet = setTimeout(() => {
    lingered = schema !== undefined && holdsAnswer(readReply(), schema);
    if (lingered) agent.end();
  }, QUIET_MS);
  const looks = onGrowth(agent.stdout, (lastLine) => {
    quiet.refresh();
    if (lastLine) request.onEvent({ type: "text", text: lastLine });
  });
  const exit = await agent.exit;
  clearInterval(looks);
  clearTimeout(quiet);
  const stderr = readTail(agent.stderr, MAX_REPLY_SIZE);
  if (env.PAWL_SKILL && stderr.includes(SKILL_USED)) request.onEvent({ type: "skill-used" });
  // An agent goes on after one of its commands was refused, and exits with 0.
  if (request.access === "write") request.sandbox?.explain(stderr);

  const common = { usage: UNKNOWN_USAGE, withoutWebSearch: request.webSearch };
  return (exit.kind === "exited" ? exit.code === 0 : lingered)
    ? { ...common, kind: "answered", reply: readReply() }
    : { ...common, kind: "failed", failure: failureOfExit(exit, request) };
}

/** Looks only at the end of the file, so that output of any size costs the same. */
function onGrowth(path: string, listener: (lastLine: string) => void): NodeJS.Timeout {
  let seen = 0;
  return setInterval(() => {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? seen;
    if (size !== seen) listener(oneLine(readTail(path, 1000).trimEnd().split("\n").at(-1) ?? ""));
    seen = size;
  }, LOOK_MS);
}

/** Whether the output ends in a whole JSON object, fenced or not, that has the keys which the schema requires. */
function holdsAnswer(output: string, schema: Record<string, unknown>): boolean {
  const text = output.trimEnd().replace(/\n```$/, "");
  const starts = [text.indexOf("{"), text.lastIndexOf("\n{")];
  const required = z.array(z.string()).catch([]).parse(schema.required);
  return starts.some((start) => {
    const reply = parseJson(text.slice(Math.max(start, 0)));
    return reply instanceof Object && required.every((key) => key in reply);
  });
}
