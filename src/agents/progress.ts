import type { Writable } from "node:stream";
import { SECOND } from "../system/duration.ts";
import type { AgentSettings, CallRequest, Failure, Usage } from "./agent.ts";
import { QUIET_MS } from "./agent-process.ts";
import type { StreamEvent, ToolOutcome } from "./stream-events.ts";
import { UNKNOWN_USAGE } from "./usage.ts";

/** Makes the reader of one call's output: while the call runs, and again for its transcript. */
export type StreamParser = (progress: StreamState, settings: Pick<AgentSettings, "allowOverage">) => StreamReader;

export interface StreamReader {
  /** Takes any value at all, and skips what it does not know. */
  onEvent(event: unknown): void;
  /** For a CLI that tells of its retries only there. */
  onStderr?(line: string): void;
  /** For a two-way protocol. Any other agent's standard input is its prompt. */
  converse?(stdin: Writable, request: CallRequest): void;
}

type StreamOutcome = { kind: "answered"; reply: string } | { kind: "failed"; failure: Failure };

/** A CLI's own retries keep its conversation, which is worth waiting for only once it holds some work. */
const RETRIES = { login: 1, beforeWork: 2, afterWork: 10 };
const SILENT_RETRY_MS = { beforeWork: 15 * SECOND, afterWork: 120 * SECOND };

/** What is known of one call so far. A parser tells it what each event means, and the runner acts on it. */
export class StreamState {
  usage: Usage = UNKNOWN_USAGE;
  /** The agent's last word, unless it has gone back to work since. */
  outcome: StreamOutcome | undefined;
  /** Why the call has to end at once. */
  stoppedBy: Failure | undefined;
  restUntil: number | undefined;
  /** The CLI's id for the call, by which its log is found. */
  session: string | undefined;
  /** Whether a model has been heard from. */
  hasWorked = false;

  constructor(
    private readonly onEvent: (event: StreamEvent) => void,
    /** Has the agent ended after this long, in place of any time given before. With no time, it runs on. */
    private readonly endIn: (ms?: number) => void,
  ) {}

  /** A whole message of the model's. */
  message(text: string): void {
    this.hasWorked = true;
    this.onEvent({ type: "text", text, isWhole: true });
  }

  /** A piece of one. */
  text(text: string): void {
    this.hasWorked = true;
    this.onEvent({ type: "text", text, isWhole: false });
  }

  /** Words in the conversation that are not the model's, such as a subagent's brief. */
  aside(text: string): void {
    this.onEvent({ type: "aside", text });
  }

  toolCall(tool: string, detail: string, input: Record<string, unknown> = {}): void {
    this.hasWorked = true;
    this.onEvent({ type: "tool-call", tool, detail, input });
  }

  toolResult(outcome: ToolOutcome): void {
    this.onEvent({ type: "tool-result", ...outcome });
  }

  /** An error that the CLI mentions, which need not end the call. */
  error(message: string): void {
    this.onEvent({ type: "error", message });
  }

  /** Sets the call's total. */
  spent(usage: Usage): void {
    this.usage = usage;
    this.onEvent({ type: "usage", usage });
  }

  answered(reply: string, quietMs: number = QUIET_MS): void {
    this.conclude({ kind: "answered", reply }, quietMs);
  }

  failed(failure: Failure, quietMs: number = QUIET_MS): void {
    this.conclude({ kind: "failed", failure }, quietMs);
  }

  backAtWork(): void {
    this.conclude(undefined, undefined);
  }

  /** Ends the call at once. Only an answer that is already on its way can still replace this failure. */
  stop(failure: Failure): void {
    if (!this.stoppedBy) this.endIn(0);
    this.stoppedBy ??= failure;
  }

  /** The CLI is about to repeat a request. A login gets one more try, in which a token may be refreshed. */
  retrying(failure: Failure, attempt: number): void {
    const allowed = RETRIES[failure.kind === "login" ? "login" : this.stage];
    if (attempt > allowed || failure.kind === "usage-limit") this.stop(failure);
  }

  /** The CLI may recover from this, and does not say when it will try: it could be in an hour. */
  mayRetry(failure: Failure): void {
    this.failed(failure, SILENT_RETRY_MS[this.stage]);
  }

  private get stage(): "beforeWork" | "afterWork" {
    return this.hasWorked ? "afterWork" : "beforeWork";
  }

  private conclude(outcome: StreamOutcome | undefined, quietMs: number | undefined): void {
    this.outcome = outcome;
    if (!this.stoppedBy) this.endIn(quietMs);
  }
}

/** What a tool is working on, whichever name its input has for that. */
export function detailOf(input: Record<string, unknown>): string {
  const names = [
    "command",
    "file_path",
    "filePath",
    "pattern",
    "query",
    "url",
    "description",
    "skill",
    "name",
    "path",
    "id",
  ];
  return names.map((name) => input[name]).find((value) => typeof value === "string") ?? "";
}
