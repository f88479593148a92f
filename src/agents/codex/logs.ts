import { join } from "node:path";
import { asFields, asNumber, asText, asTime, contentText, type Fields } from "../../system/fields.ts";
import { parseJson } from "../../system/text.ts";
import { callOf, PendingCalls } from "../log-calls.ts";
import type { AgentLogs, Identity, LogEvent, LogFormat, LogReader, ToolCall } from "../log-events.ts";
import { codexFolder } from "./account.ts";
import { readToolOutput } from "./log-output.ts";

const RECORD_TYPE =
  /^(?:session_meta|event_msg|response_item|turn_context|compacted|world_state|token_usage_record|inter_agent_.+)$/;
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
/** A parent's history is copied in one burst. No model answers as fast as this. */
const REPLAY_GAP_MS = 500;

const format: LogFormat = {
  agent: "codex",
  recognises: (record) => RECORD_TYPE.test(asText(record.type)) && "payload" in record,
  timeOf: (record) => asTime(record.timestamp),
  open(): LogReader {
    const rollout = new Rollout();
    return (record) => (RECORD_TYPE.test(asText(record.type)) ? rollout.read(record) : undefined);
  },
};

export const logs: AgentLogs = {
  format,
  places: () => ["sessions", "archived_sessions"].map((name) => ({ path: join(codexFolder(), name) })),
};

class Rollout {
  private readonly pending = new PendingCalls();
  /** Commands that outlived their call, by the id under which `write_stdin` polls them. */
  private readonly running = new PendingCalls();
  private id: string | undefined;
  private isSubagent = false;
  /** For `/review`, Codex prompts itself in the person's name. */
  private isReviewing = false;
  /** While a fork replays its parent's history under new times: the time of the last such record. */
  private replayedAt: number | undefined;
  /** Newer versions report each command as an item, which the tool's output then only repeats. */
  private hasItems = false;

  read(record: Fields): LogEvent[] {
    const payload = asFields(record.payload);
    if (record.type === "session_meta") return [this.identity(payload, format.timeOf(record))];
    if (this.isReplayed(record, payload)) return [];
    if (record.type === "event_msg") return this.message(payload);
    return record.type === "response_item" ? this.responseItem(payload) : [];
  }

  private identity(meta: Fields, at: number): Identity {
    const id = asText(meta.id);
    const { subagent } = asFields(meta.source);
    const parent = meta.parent_thread_id ?? asFields(asFields(subagent).thread_spawn).parent_thread_id;
    this.id ??= id;
    if (id === this.id) this.isSubagent = Boolean(subagent ?? parent);
    if (id !== this.id || meta.forked_from_id) this.replayedAt = at;
    const names = [meta.forked_from_id, meta.session_id, parent, id].map(asText).filter(Boolean);
    return { type: "identity", names, cwd: asText(meta.cwd), startedAt: asTime(meta.timestamp) };
  }

  private isReplayed(record: Fields, payload: Fields): boolean {
    if (this.replayedAt === undefined) return false;
    const at = format.timeOf(record);
    const [turn, thread] = [asText(payload.turn_id), asText(this.id)];
    const isOwnTurn = TIME_ORDERED_ID.test(turn) && TIME_ORDERED_ID.test(thread) && turn > thread;
    this.replayedAt = isOwnTurn || at - this.replayedAt > REPLAY_GAP_MS ? undefined : at;
    return this.replayedAt !== undefined;
  }

  private message(payload: Fields): LogEvent[] {
    switch (payload.type) {
      case "user_message":
        return this.fromPerson("prompt", asText(payload.message));
      case "agent_message":
        return [{ type: "reply", text: asText(payload.message) }];
      case "turn_aborted":
        return payload.reason === "interrupted" ? this.fromPerson("interrupt", "interrupted") : [];
      case "entered_review_mode":
      case "exited_review_mode":
        this.isReviewing = payload.type === "entered_review_mode";
        return [];
      case "item_completed":
        return this.item(asFields(payload.item));
      default:
        return [];
    }
  }

  private item(item: Fields): LogEvent[] {
    const outcome = item.status === "declined" ? "rejected" : item.status === "failed" ? "failed" : "ok";
    switch (item.type) {
      case "UserMessage":
        return this.fromPerson("prompt", contentText(item.content));
      case "AgentMessage":
        return [{ type: "reply", text: contentText(item.content) }];
      case "EnteredReviewMode":
      case "ExitedReviewMode":
        this.isReviewing = item.type === "EnteredReviewMode";
        return [];
      case "FileChange": {
        const call = callOf("apply_patch", { path: Object.keys(asFields(item.changes))[0] });
        return [{ type: "result", call, outcome, text: asText(item.stderr) }];
      }
      case "CommandExecution": {
        this.hasItems = true;
        // Codex itself ended the command, along with its turn.
        if (item.exit_code === -1 && outcome === "failed" && !item.aggregated_output) return [];
        const call = callOf("shell", { command: item.command });
        const [text, exitCode] = [asText(item.aggregated_output), asNumber(item.exit_code)];
        return [{ type: "result", call, outcome: outcome === "ok" && exitCode ? "failed" : outcome, text, exitCode }];
      }
      default:
        return [];
    }
  }

  private responseItem(payload: Fields): LogEvent[] {
    switch (payload.type) {
      case "message":
        return payload.role === "assistant" ? [{ type: "reply", text: contentText(payload.content) }] : [];
      case "function_call":
        this.pending.add(payload.call_id, callOf(payload.name, parseJson(asText(payload.arguments))));
        return [];
      case "local_shell_call":
        this.pending.add(payload.call_id, callOf("shell", payload.action));
        return [];
      case "custom_tool_call":
        this.pending.add(payload.call_id, freeFormCall(asText(payload.name), asText(payload.input)));
        return [];
      case "function_call_output":
      case "custom_tool_call_output":
        return this.output(this.pending.take(payload.call_id), payload.output);
      default:
        return [];
    }
  }

  private output(asked: ToolCall, output: unknown): LogEvent[] {
    const call = asked.tool === "write_stdin" ? this.running.take(asked.input.session_id, "shell") : asked;
    const result = readToolOutput(output);
    if ("runningAs" in result) {
      this.running.add(result.runningAs, call);
      return [];
    }
    const hasRun = result.exitCode !== undefined || result.outcome === "ok";
    return this.hasItems && call.command !== undefined && hasRun ? [] : [{ type: "result", call, ...result }];
  }

  private fromPerson(type: "prompt" | "interrupt", text: string): LogEvent[] {
    if (type === "interrupt") this.isReviewing = false;
    return this.isSubagent || this.isReviewing ? [] : [{ type, text }];
  }
}

/** The `exec` tool takes JavaScript, which calls the other tools. */
function freeFormCall(tool: string, input: string): ToolCall {
  const literals = tool === "exec" ? [...input.matchAll(/\bcmd"?:\s*("[^"\\]*(?:\\.[^"\\]*)*")/g)] : [];
  if (literals.length > 0) return callOf(tool, { cmd: literals.map((match) => parseJson(match[1] ?? "")).join("\n") });
  const path = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/.exec(input)?.[1];
  return { tool: path ? "apply_patch" : tool, input: { path, input } };
}
