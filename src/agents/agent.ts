import type { Environment } from "../system/process.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";

/** Calls the external program that does the thinking. */
export interface Driver {
  /** Never rejects for the agent's own failures. When it settles, no process of the call is left. */
  call(request: CallRequest, settings: AgentSettings): Promise<CallResult>;
  /** What else its settings say that it needs to reach its model. */
  endpoint?(
    env: Environment,
    ownFolders: readonly string[],
  ): { variables?: string[]; clouds?: Partial<Record<Cloud, boolean>> };
}

/** One agent from the config, with its `${VARIABLES}` filled in and its defaults applied. */
export interface AgentSettings {
  /** The program and its first arguments: the config's `command`, or else the kind's own program. */
  command: string[];
  args: string[];
  env: Record<string, string>;
  /** Whether the person has asked for the CLI's own. */
  sandbox: boolean;
  allowOverage: boolean;
}

/** Whose login also opens a vendor's models. */
export type Cloud = "aws" | "google";

/** With `scratch`, an agent may run commands and edit as with `write`. It is kept from the project's settings as with `read`. */
export type Access = "read" | "scratch" | "write";

export interface CallRequest {
  role: string;
  access: Access;
  model: string | undefined;
  prompt: string;
  /** The JSON Schema of the reply, when the reply must be JSON. The caller validates it. */
  schema: Record<string, unknown> | undefined;
  webSearch: boolean;
  /** What is left of the run's budget, for a CLI that takes one. */
  maxCostUsd: number | undefined;
  /** Whether a call that has used this much has passed a limit, and is to do no more work. */
  isOverLimit?(usage: Usage): boolean;
  timeoutMs: number;
  cwd: string;
  /** The person's folders from the project's root down to where they started the run, whose settings name the endpoint. */
  ownFolders: readonly string[];
  env: Environment;
  /** An existing folder of this call's own, for its prompt, its transcript and any file that the CLI needs. */
  folder: string;
  isolation?: Isolation;
  /** pawl's own, in which the CLI's is to be off. */
  sandbox: Sandbox | null;
  /** Without that, what the CLI's own sandbox is to hide. */
  hidden: string[];
  signal: AbortSignal;
  onEvent(event: AgentEvent): void;
}

/** For a call that must know of one skill just what pawl gives it, whatever the person has installed. */
export interface Isolation {
  skillName: string;
  /** A folder of this call's own, outside `cwd`. If the agent is to have the skill, that is in `skills/<name>` there. */
  kit: string;
  /** Files and folders that it may not read. */
  hidden: string[];
}

/** What an agent is doing, in the same terms for all of them. */
export type AgentEvent =
  | { type: "text"; text: string }
  | { type: "tool-call"; tool: string; detail: string }
  | { type: "command-failed"; command: string; output: string }
  /** From an agent that does not tell of its tools. */
  | { type: "skill-used" }
  /** The call's total so far. */
  | { type: "usage"; usage: Usage };

export interface Usage {
  /** Everything that the model read, cached or not. */
  inputTokens: number;
  /** The part of `inputTokens` that came from a cache. */
  cachedTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  /** `null` is unknown, which is not zero. */
  costUsd: number | null;
  /** The cost was worked out from the config's prices. */
  estimated?: boolean;
  /** Nobody is charged: the cost is what it would have been without a subscription. */
  onSubscription?: boolean;
}

export type FailureKind =
  /** The program is missing, or refuses how it was started. No retry can help. */
  | "setup"
  | "login"
  | "usage-limit"
  | "overload"
  | "context-too-long"
  /** The call was stopped at a limit on cost or tokens. */
  | "budget"
  | "timeout"
  | "crash";

export interface Failure {
  kind: FailureKind;
  message: string;
  /** What fixes it, such as the command that logs in. */
  hint?: string;
  /** For a usage limit: when it ends, in epoch milliseconds, if the agent said. */
  resetsAt?: number;
}

export type CallResult = {
  usage: Usage;
  /** The role asked for web search, and this agent has none. */
  withoutWebSearch?: boolean;
  /** The role would have had a small model, and the agent's usual one answered. */
  withoutSmallModel?: boolean;
} & (
  | {
      kind: "answered";
      /** With a schema, the JSON text or prose around it. */
      reply: string;
      /** The agent answered on paid overage, so it must not be called again before this time. */
      restUntil?: number;
    }
  | { kind: "failed"; failure: Failure }
);
