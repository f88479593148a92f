import type { ChildProcess } from "node:child_process";
import { closeSync, openSync, realpathSync } from "node:fs";
import spawn from "cross-spawn";
import { LONGEST_TIMER_MS } from "./duration.ts";
import { processTable, windowsTool } from "./process-table.ts";
import { OWNER_MARK, ProcessTree } from "./process-tree.ts";

export type Environment = Record<string, string | undefined>;

export interface ProcessOptions {
  /** A program with its arguments, or one line for the shell. */
  command: readonly string[] | string;
  cwd: string;
  env: Environment;
  /**
   * Paths of files; `stdout` and `stderr` may be the same one. Files, unlike pipes, take output of any size, lose
   * nothing when a program exits early, and cannot be held open against us. `"pipe"` is for a two-way protocol.
   */
  stdin?: string;
  stdout: string;
  stderr: string;
  timeoutMs: number;
  signal: AbortSignal;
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

/** How often descendants are noted, while they can still be traced through their parents. */
const SURVEY_MS = 1000;

const IS_WINDOWS = process.platform === "win32";

let started = 0;

/** Starts a process that has a deadline, and that nothing it starts will outlive. */
export function startProcess(options: ProcessOptions): RunningProcess {
  const serial = `${++started}.`;
  let strangers: Set<number> | undefined = new Set(processTable.pids());
  const child = spawnWithFiles(options, { ...options.env, PWD: options.cwd, [OWNER_MARK]: serial });
  const outputs = [options.stdout, options.stderr].filter((path) => path !== "pipe").map((path) => realpathSync(path));
  const tree = new ProcessTree({ mark: `${OWNER_MARK}=${serial}`, root: child.pid, outputs });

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
  const surveys = setInterval(() => {
    // By now the id of an older process may have been given to one of ours.
    strangers = undefined;
    tree.survey();
  }, SURVEY_MS);
  options.signal.addEventListener("abort", end);
  if (options.signal.aborted) end();

  const exit = firstEnding.then(async (ending) => {
    clearTimeout(deadline);
    clearInterval(surveys);
    options.signal.removeEventListener("abort", end);
    await tree.end(strangers);
    // Only while it runs: afterwards its id may be another's.
    if (IS_WINDOWS && child.pid && child.exitCode === null)
      windowsTool("taskkill.exe", ["/PID", `${child.pid}`, "/T", "/F"]);
    // For systems without a process table to read; it does nothing to a child that is gone.
    child.kill("SIGKILL");
    return ending;
  });
  return { child, exit, end };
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

function spawnWithFiles({ command, cwd, stdin, stdout, stderr }: ProcessOptions, env: Environment): ChildProcess {
  const open = (path: string, flags: string): number | "pipe" => (path === "pipe" ? path : openSync(path, flags));
  const output = open(stdout, "w");
  const stdio = [stdin ? open(stdin, "r") : "ignore", output, stderr === stdout ? output : open(stderr, "w")] as const;
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  try {
    // Windows has no group to lead, and would give a detached child a console window. Its `.cmd` shims need cross-spawn.
    const manner = { shell: typeof command === "string", detached: !IS_WINDOWS, windowsHide: true };
    return spawn(program, args, { cwd, env, stdio: [...stdio], ...manner });
  } finally {
    for (const file of new Set(stdio)) if (typeof file === "number") closeSync(file);
  }
}
