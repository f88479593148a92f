import type { ChildProcess } from "node:child_process";
import { closeSync, openSync, realpathSync } from "node:fs";
import { LONGEST_TIMER_MS } from "./duration.ts";
import { readTail } from "./files.ts";
import { withoutKeptBack } from "./kept-back.ts";
import { type Launched, launch, type SpawnRequest } from "./process-launch.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

const EXPLAINED_BYTES = 64 * 1024;

export type Environment = Record<string, string | undefined>;

export interface ProcessOptions extends SpawnRequest {
  /**
   * Paths of files; `stdout` and `stderr` may be the same one. Files, unlike pipes, take output of any size, lose
   * nothing when a program exits early, and cannot be held open against us. `"pipe"` is for a two-way protocol.
   */
  stdin?: string;
  stdout: string;
  stderr: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** How long it may go on after `signal` has aborted. */
  graceMs?: number;
  /** For whatever an agent controls. `null` is for the person's own commands, and for when they have waived it. */
  sandbox: Sandbox | null;
}

export type Exit =
  | { kind: "exited"; code: number }
  | { kind: "killed"; signal: string }
  | { kind: "timeout" }
  /** Through `signal` or `end()`. */
  | { kind: "ended" }
  | { kind: "not-started"; reason: string };

export interface RunningProcess {
  child: ChildProcess;
  /** Settles once the process and everything that it started are gone. */
  exit: Promise<Exit>;
  end(): void;
}

/** The one way to start a process. It has a deadline, and when it is ended so is all that it has started. */
export function startProcess(options: ProcessOptions): RunningProcess {
  const { child, endTree, release } = launchWithFiles(options);

  let settle: (exit: Exit) => void;
  const firstEnding = new Promise<Exit>((resolve) => {
    settle = resolve;
  });
  const end = (): void => settle({ kind: "ended" });
  child.once("error", (error) => settle({ kind: "not-started", reason: error.message }));
  child.once("exit", (code, signal) =>
    settle(code === null ? { kind: "killed", signal: String(signal) } : { kind: "exited", code }),
  );
  const deadline = setTimeout(() => settle({ kind: "timeout" }), Math.min(options.timeoutMs, LONGEST_TIMER_MS));
  let grace: NodeJS.Timeout | undefined;
  const onAbort = (): void => {
    if (options.graceMs) grace = setTimeout(end, options.graceMs);
    else end();
  };
  options.signal.addEventListener("abort", onAbort);
  if (options.signal.aborted) onAbort();

  const exit = firstEnding.then(async (ending) => {
    clearTimeout(deadline);
    clearTimeout(grace);
    options.signal.removeEventListener("abort", onAbort);
    await endTree();
    release(ending);
    return ending;
  });
  return { child, exit, end };
}

export function succeeded(exit: Exit): boolean {
  return exit.kind === "exited" && exit.code === 0;
}

/** `exit code 3`, `killed by SIGSEGV`. */
export function describeExit(exit: Exit): string {
  switch (exit.kind) {
    case "exited":
      return `exit code ${exit.code}`;
    case "killed":
      return `killed by ${exit.signal}`;
    case "timeout":
      return "timed out";
    case "ended":
      return "ended by pawl";
    case "not-started":
      return `could not start: ${exit.reason}`;
  }
}

function launchWithFiles(options: ProcessOptions): Launched & { release(exit: Exit): void } {
  const { stdin, stdout, stderr, command, cwd, kind = "job" } = options;
  const env = kind === "job" ? withoutKeptBack(options.env) : options.env;
  const open = (path: string, flags: string): number | "pipe" => (path === "pipe" ? path : openSync(path, flags));
  const output = open(stdout, "w");
  const stdio = [stdin ? open(stdin, "r") : "ignore", output, stderr === stdout ? output : open(stderr, "w")] as const;
  try {
    const outputs = [...new Set([stdout, stderr])]
      .filter((path) => path !== "pipe")
      .map((path) => realpathSync.native(path));
    // A script that writes to /dev/stderr opens that file anew.
    const sandbox = options.sandbox?.with({ writable: outputs });
    const confined = sandbox?.confine(command, cwd, env);
    return {
      ...launch({ command: confined?.command ?? command, env: confined?.env ?? env, cwd, kind }, [...stdio], outputs),
      release(exit) {
        confined?.release();
        if (!succeeded(exit)) for (const path of outputs) sandbox?.explain(readTail(path, EXPLAINED_BYTES));
      },
    };
  } finally {
    for (const file of new Set(stdio)) if (typeof file === "number") closeSync(file);
  }
}
