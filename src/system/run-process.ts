import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "./duration.ts";
import { describeExit, type Exit, startProcess } from "./process.ts";
import type { SpawnRequest } from "./process-launch.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

interface RunOptions extends SpawnRequest {
  input?: string | Buffer;
  timeoutMs: number;
  sandbox?: Sandbox | null;
}

export interface ProcessResult {
  exit: Exit;
  /** `null` unless it exited by itself. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** A write that is under way gets this long to finish. Only one that hangs is cut off. */
const GRACE_MS = 3 * SECOND;
/** A daemon that the program has started may hold its pipes open for good. */
const DRAIN_MS = SECOND;

const signals = new AsyncLocalStorage<AbortSignal>();

/**
 * Runs a tool that ends by itself, such as git, and returns what it printed.
 * Rejects with the signal's reason if `interruptible` has cut it off.
 */
export async function runProcess({ input, ...options }: RunOptions): Promise<ProcessResult> {
  const signal = signals.getStore() ?? new AbortController().signal;
  // Many tools may listen at once.
  setMaxListeners(0, signal);
  const running = startProcess({
    kind: "tool",
    sandbox: null,
    ...options,
    stdin: input === undefined ? undefined : "pipe",
    stdout: "pipe",
    stderr: "pipe",
    signal,
    graceMs: GRACE_MS,
  });
  const { child } = running;
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
  // It may fail before it has read its input, and then its exit code tells why.
  child.stdin?.on("error", () => {}).end(input);
  const closed = new Promise((resolve) => child.once("close", resolve));

  const exit = await running.exit;
  // The turn of the event loop reads what a busy process has left in the pipes.
  await Promise.race([closed, sleep(DRAIN_MS, null, { ref: false }).then(() => setImmediate())]);
  for (const stream of child.stdio) stream?.destroy();
  if (exit.kind === "ended") signal.throwIfAborted();
  const code = exit.kind === "exited" ? exit.code : null;
  return { exit, code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}

/**
 * Gives `signal` to every `runProcess` below `work`. It is not an argument, as one worktree serves many steps.
 * Tools still start once it has aborted, so that a series of quick writes is finished, or undone.
 */
export function interruptible<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  return signals.run(signal, work);
}

/** Why it failed, in its own words if it left any. */
export function complaintOf({ exit, stderr }: ProcessResult): string {
  return [exit.kind !== "exited" || stderr.trim() === "" ? describeExit(exit) : "", stderr.trim()]
    .filter(Boolean)
    .join(": ");
}
