import { asFields, asList, asNumber, asText, asTime, contentText, type Fields } from "../../system/fields.ts";
import { callOf } from "../log-calls.ts";
import type { AgentLogs, LogEvent, LogFormat, LogReader } from "../log-events.ts";
import { exportSessions } from "./log-exports.ts";

const REJECTION = /^(?:Error: )?The user (?:rejected permission|dismissed)/;

/** What `opencode export` prints: a header, then messages made of parts. */
const format: LogFormat = {
  agent: "opencode",
  recognises: isHeader,
  timeOf(record) {
    const time = asFields(asFields(record.info).time);
    return asTime(time.completed ?? time.created);
  },
  open,
};

export const logs: AgentLogs = { format, exportSessions };

function open(): LogReader {
  let isSubagent = false;

  return (record) => {
    const info = asFields(record.info);
    const parts = asList(record.parts);
    if (info.role === "user") {
      const text = contentText(parts.filter((part) => part.type === "text" && !part.synthetic));
      return text && !isSubagent ? [{ type: "prompt", text }] : [];
    }
    if (info.role === "assistant") {
      const events = parts.flatMap(partEvents);
      const wasAborted = asFields(info.error).name === "MessageAbortedError" && !isSubagent;
      return wasAborted ? [...events, { type: "interrupt", text: "MessageAbortedError" }] : events;
    }
    if (!isHeader(record)) return undefined;
    isSubagent = Boolean(info.parentID);
    const names = [info.parentID, info.id].map(asText).filter(Boolean);
    return [{ type: "identity", names, cwd: asText(info.directory) }];
  };
}

function isHeader(record: Fields): boolean {
  return asText(asFields(record.info).id).startsWith("ses");
}

function partEvents(part: Fields): LogEvent[] {
  if (part.type === "text") return [{ type: "reply", text: asText(part.text) }];
  const state = asFields(part.state);
  const call = callOf(part.tool, state.input);
  if (state.status === "completed") {
    const { exit } = asFields(state.metadata);
    // A command that was killed, as at its timeout, has `null`.
    const outcome = exit === undefined || exit === 0 ? "ok" : "failed";
    const text = asText(state.output).replace(/^\(no output\)$/, "");
    return text.includes("User aborted the command") && exit === null
      ? []
      : [{ type: "result", call, outcome, text, exitCode: asNumber(exit) }];
  }
  const text = asText(state.error);
  if (state.status !== "error" || text === "Tool execution aborted") return [];
  const reason = /following feedback: (.+)/s.exec(text)?.[1];
  return [{ type: "result", call, outcome: REJECTION.test(text) ? "rejected" : "failed", text, reason }];
}
