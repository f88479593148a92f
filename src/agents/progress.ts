import { SECOND } from "../system/duration.ts";
import { clip, oneLine } from "../system/text.ts";
import type { AgentEvent, Failure, Usage } from "./agent.ts";
import { QUIET_MS } from "./agent-process.ts";
import { UNKNOWN_USAGE } from "./usage.ts";

type StreamOutcome = { kind: "answered"; reply: string } | { kind: "failed"; failure: Failure };

const MAX_EVENT_LENGTH = 2000;

/** A CLI's own retries keep its conversation, which is worth waiting for only once it holds some work. */
const RETRIES = { login: 1, beforeWork: 2, afterWork: 10 };
const SILENT_RETRY_MS = { beforeWork: 15 * SECOND, afterWork: 120 * SECOND };

/** What is known of one call so far. An adapter tells it what each event means, and the runner acts on it. */
export class StreamState {
  usage: Usage = UNKNOWN_USAGE;
  /** The agent's last word, unless it has gone back to work since. */
  outcome: StreamOutcome | undefined;
  /** Why the call has to end at once. */
  stoppedBy: Failure | undefined;
  restUntil: number | undefined;
  /** Whether a model has been heard from. */
  hasWorked = false;

  constructor(
    private readonly onEvent: (event: AgentEvent) => void,
    /** Has the agent ended after this long, in place of any time given before. With no time, it runs on. */
    private readonly endIn: (ms?: number) => void,
  ) {}

  text(text: string): void {
    this.hasWorked = true;
    if (text.trim()) this.onEvent({ type: "text", text: clip(text, MAX_EVENT_LENGTH) });
  }

  toolCall(tool: string, detail: string): void {
    this.hasWorked = true;
    this.onEvent({ type: "tool-call", tool: oneLine(tool), detail: oneLine(detail) });
  }

  commandFailed(command: string, output: string): void {
    this.onEvent({ type: "command-failed", command: oneLine(command), output: clip(output, MAX_EVENT_LENGTH) });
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
  const names = ["command", "file_path", "filePath", "pattern", "query", "url", "description", "skill", "name", "path"];
  return names.map((name) => input[name]).find((value) => typeof value === "string") ?? "";
}
