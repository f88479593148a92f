import { join } from "node:path";
import { asFields, asList, asNumber, asText, asTime, contentText, type Fields } from "../../system/fields.ts";
import { callOf, PendingCalls, splitExitCode } from "../log-calls.ts";
import type { AgentLogs, Identity, LogEvent, LogFormat, LogReader } from "../log-events.ts";
import { piFolder } from "./index.ts";

const BOOKKEEPING = /^(?:\w+_change|compaction|branch_summary|custom|custom_message|label|session_info)$/;
const NO_OUTCOME = /^(?:Skipped due to queued user message|Operation aborted)|Command aborted$/;

const format: LogFormat = {
  agent: "pi",
  recognises: (record) => record.type === "session" || (record.type === "message" && "message" in record),
  timeOf: (record) => asTime(record.timestamp ?? asFields(record.message).timestamp),
  open,
};

export const logs: AgentLogs = { format, places: () => [{ path: join(piFolder(), "sessions") }] };

function open(): LogReader {
  const pending = new PendingCalls();

  return (record) => {
    if (record.type === "session") return [identity(record)];
    if (record.type !== "message") return BOOKKEEPING.test(asText(record.type)) ? [] : undefined;
    const message = asFields(record.message);
    switch (message.role) {
      case "user":
        return [{ type: "prompt", text: contentText(message.content) }];
      case "assistant":
        return assistantEvents(message, pending);
      case "toolResult":
        return resultEvents(message, pending);
      default:
        // Such as `bashExecution`, a command of the person's own.
        return [];
    }
  };
}

/** A fork names its parent's file, `<time>_<id>.jsonl`. */
function identity(header: Fields): Identity {
  const parent = /([^/\\_]+?)(?:\.jsonl)?$/.exec(asText(header.parentSession))?.[1];
  return { type: "identity", names: [parent, header.id].map(asText).filter(Boolean), cwd: asText(header.cwd) };
}

function assistantEvents(message: Fields, pending: PendingCalls): LogEvent[] {
  for (const block of asList(message.content)) {
    if (block.type === "toolCall") pending.add(block.id, callOf(block.name, block.arguments));
  }
  if (message.stopReason === "aborted") return [{ type: "interrupt", text: "aborted" }];
  const text = contentText(message.content);
  return text && message.model !== "delivery-mirror" ? [{ type: "reply", text }] : [];
}

function resultEvents(message: Fields, pending: PendingCalls): LogEvent[] {
  const call = pending.take(message.toolCallId, message.toolName);
  const details = asFields(message.details);
  const output = contentText(message.content).replace(/^\(no output\)/, "");
  if (details.status === "running" || (message.isError && NO_OUTCOME.test(output))) return [];
  const stated = asNumber(details.exitCode);
  if (!message.isError && !stated && details.status !== "error") {
    return [{ type: "result", call, outcome: "ok", text: output, exitCode: 0 }];
  }
  const { text, exitCode = stated } = splitExitCode(output, /\(?Command exited with code (\d+)\)?\s*$/);
  return [{ type: "result", call, outcome: "failed", text: asText(details.error) || text, exitCode }];
}
