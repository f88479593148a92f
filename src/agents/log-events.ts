import type { Fields } from "../system/fields.ts";

/** Where an agent's logs lie, and how they are read. */
export interface AgentLogs {
  format: LogFormat;
  /** `roots` are the project's folders, or `null` for every project. */
  places?(roots: readonly string[] | null): LogPlace[];
  /** For an agent that keeps no files. Each lasts until the next is asked for. */
  exportSessions?(request: ExportRequest): AsyncGenerator<LogFile>;
}

export interface LogPlace {
  path: string;
  /** The files in it that are logs. By default, those of JSON lines. */
  pattern?: RegExp;
  /** Whether they are wanted whatever folder their sessions ran in. */
  isOurs?: boolean;
}

export interface ExportRequest {
  since: number;
  /** By the folder that a session ran in. */
  isWanted(cwd: string): boolean;
  /** Takes the name of whatever could not be exported. */
  unreadable: string[];
  signal: AbortSignal;
}

export interface LogFile {
  path: string;
  /** What evidence calls it. */
  name: string;
  modifiedAt: number;
  /** Whether it is wanted whatever folder its session ran in. */
  isOurs: boolean;
}

/** What every reader turns its format into. */
export type LogEvent = Identity | Happening;

/** Whose log this is. A reader says so before anything happens, and again whenever it learns more. */
export interface Identity {
  type: "identity";
  /** Names that all mean this session, the most lasting first. Logs that share a name are one session. */
  names: string[];
  cwd?: string;
  /** The SHA-256 of `cwd`, where a log has no more than that. */
  cwdHash?: string;
  /** Where the session began before this log did. */
  startedAt?: number;
  /** The pawl run that this is the journal of. */
  run?: { id: string; loop: string };
}

export type Happening =
  /** The person's own words: not injected context, nor a parent agent's brief. */
  | { type: "prompt"; text: string }
  | { type: "reply"; text: string }
  | { type: "interrupt"; text: string }
  /** A note with which the person redirected a pawl run. */
  | { type: "steering"; text: string }
  /** A failure that is no tool's result. Without a `cause`, its text tells. */
  | { type: "fault"; text: string; cause?: string; timedOut?: boolean }
  | ToolResult;

export interface ToolResult {
  type: "result";
  call: ToolCall;
  outcome: "ok" | "failed" | "rejected";
  /** The output, without the agent's wrapping. */
  text: string;
  /** Unknown for a tool that is no shell, and where a log leaves it out. */
  exitCode?: number | undefined;
  /** What the person gave as their reason for a rejection. */
  reason?: string | undefined;
}

export interface ToolCall {
  tool: string;
  input: Fields;
  /** For a shell tool. */
  command?: string | undefined;
}

/** A record's place and time. In an indented JSON file, `raw` spans lines from `line` on. */
export interface LogSource {
  file: string;
  line: number;
  raw: string;
  at: number;
}

/** A format of JSON records. */
export interface LogFormat {
  agent: string;
  recognises(record: Fields, file: string): boolean;
  /** `NaN` for a record that has none. */
  timeOf(record: Fields): number;
  /** Starts on one file. */
  open(file: string): LogReader;
}

/** The events of the next record, or `undefined` for a kind of record that the reader does not know. */
export type LogReader = (record: Fields) => LogEvent[] | undefined;
