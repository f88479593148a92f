import type { Writable } from "node:stream";
import type { Environment } from "../system/process.ts";
import type { CallRequest, Failure, Isolation } from "./agent.ts";
import type { Undo } from "./isolation.ts";
import type { AgentSettings } from "./kind.ts";
import type { StreamState } from "./progress.ts";

/** What the runner has to be told about a CLI that prints one JSON event a line. */
export interface Adapter {
  /** `request.env` already holds the agent's own variables. */
  launch(request: CallRequest, settings: AgentSettings): Invocation | Failure;
  /** Makes the reader of one call. */
  reader(progress: StreamState, settings: AgentSettings): StreamReader;
  loginHint: string;
  /** Readies the working folder of a call in isolation, where flags are not enough. */
  prepare?(request: CallRequest, isolation: Isolation): Undo[];
}

export interface Invocation {
  /** Everything after the agent's `command`, the config's `args` included. */
  args: string[];
  prompt: string;
  env?: Environment;
  withoutWebSearch?: boolean;
}

export interface StreamReader {
  /** Takes any value at all, and skips what it does not know. */
  onEvent(event: unknown): void;
  /** For a CLI that tells of its retries only there. */
  onStderr?(line: string): void;
  /** For a two-way protocol. Any other agent's standard input is its prompt. */
  converse?(stdin: Writable, request: CallRequest): void;
}

/** A flag with its value, or nothing where there is no value. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
