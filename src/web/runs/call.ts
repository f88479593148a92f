import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { HTTPException } from "hono/http-exception";
import type { Records } from "../../engine/records/records.ts";
import { addCall, NOTHING_SPENT } from "../../engine/records/state.ts";
import { formatDuration } from "../../system/duration.ts";
import { readTail } from "../../system/files.ts";
import { clip } from "../../system/text.ts";
import type { CallRow, CallView } from "../views.ts";
import type { OpenRun } from "./cache.ts";
import { costOf, timeOf, tokensOf } from "./effort.ts";
import { fileOf, textOf } from "./files.ts";
import { durationOf, type TimelineCall } from "./timeline.ts";
import { transcriptOf } from "./transcript.ts";
import { trialRowOf } from "./trials.ts";

const MAX_PROMPT_LENGTH = 200_000;
const STDERR_BYTES = 16_000;

/** A call, with the page of its transcript that starts at this line. Only the first page brings the other files. */
export async function callOf(run: OpenRun, number: number, line: number): Promise<CallView> {
  const { records, timeline, state } = run;
  const call = timeline.calls[number - 1];
  if (!call) throw new HTTPException(404, { message: `Run ${records.run} has no call ${number}.` });
  const { key, agent, model } = call.started;
  const { usage, failure } = call.finished ?? {};
  const { isSuperseded = false } = call;
  const file = (name: string): string | undefined =>
    isSuperseded ? undefined : fileOf(records, join(transcriptsOf(records, key), name));
  const [prompt, stderr] = line === 0 ? [file("prompt.md"), file("stderr.log")] : [];
  return {
    ...callRowOf(call, run),
    agent: model ? `${agent} (${model})` : agent,
    tokens: usage ? tokensOf(usage) : 0,
    cost: call.finished ? costOf(addCall(NOTHING_SPENT, call.finished)) : "unknown",
    failure: failure && failure.kind !== "interrupted" ? `${failure.kind}: ${failure.message}` : null,
    commit: call.commit ?? null,
    marks: line === 0 ? (call.trial?.marks ?? []) : [],
    isSuperseded,
    prompt: clip(textOf(prompt), MAX_PROMPT_LENGTH),
    stderr: stderr ? readTail(stderr, STDERR_BYTES) : "",
    transcript: await transcriptOf(file("stdout.log"), state.manifest.config.agents[agent]?.type ?? agent, line),
  };
}

export function callRowOf(call: TimelineCall, { isDriven }: OpenRun): CallRow {
  const { number, started, finished, isAbandoned, trial } = call;
  const row = { number, key: started.key, role: started.role, label: started.label, trial: trial && trialRowOf(trial) };
  if (finished) {
    const { failure, isCalledOff } = finished;
    const cutShort = isCalledOff ? "ended" : "interrupted";
    const status = !failure ? "answered" : failure.kind === "interrupted" ? cutShort : "failed";
    return { ...row, status, time: timeOf(durationOf(call)) };
  }
  if (!isDriven || isAbandoned) return { ...row, status: "interrupted", time: "" };
  return { ...row, status: "running", time: formatDuration(Date.now() - Date.parse(started.at)) };
}

/** Version 0.1.0 named a step's folder in a simpler way. */
function transcriptsOf(records: Records, key: string): string {
  const folder = records.transcripts(key);
  return existsSync(folder) ? folder : join(dirname(folder), key.replace(/[^\w.-]+/g, "-"));
}
