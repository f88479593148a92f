import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../system/duration.ts";
import { PawlError } from "../system/errors.ts";
import { MEGABYTE, readTail } from "../system/files.ts";
import { describeExit, startProcess } from "../system/process.ts";
import { printable } from "../system/text.ts";
import type { ProcessBounds, Worktree } from "../workspace/worktree.ts";
import type { Check } from "./check.ts";

/** How to start an app, and how to tell that it has. */
export interface Startup extends Check {
  /** A port that it opens, or text that it prints. With neither: `$PORT`, or a line that says it is ready. */
  ready: number | string | null;
  deadlineMs: number;
}

export type StartupResult = { hasStarted: true } | { hasStarted: false; reason: string; output: string };

const POLL_MS = 50;
/** Some servers announce themselves, and only then find that they cannot serve. */
const SETTLE_MS = 500;
const SAYS_READY = /\b(listening|ready|running|started|serving)\b|https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]/i;
/** "Running migrations" and Cargo's "Running `app`" come before the start. */
const SAYS_BUSY = /^\W*running\s+(?!on\b|at\b)\S|\b(connect|wait)ing\b.*http/i;
const LOCAL_ADDRESS = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)?:([1-9]\d{0,4})\/?$/;
const SAYS_TROUBLE = /\b(not|never|cannot|errors?|fail\w*)\b/i;

/** Starts the app in a worktree that is ready for it, and ends it again. */
export async function tryStartup(
  startup: Startup,
  worktree: Worktree,
  logFile: string,
  { signal, sandbox }: ProcessBounds,
): Promise<StartupResult> {
  const { command, folder, deadlineMs } = startup;
  const ready = portIn(startup.ready) ?? startup.ready;
  const port = typeof ready === "number" ? ready : await freePort();
  if (await isOpen(port)) {
    const message = `Port ${port} is in use already, so it cannot show that the app starts.`;
    throw new PawlError("surroundings", message, "Stop what listens there.");
  }
  const app = startProcess({
    command,
    cwd: join(worktree.root, folder),
    env: { ...worktree.environment, PORT: String(port), PYTHONUNBUFFERED: "1" },
    stdout: logFile,
    stderr: logFile,
    timeoutMs: deadlineMs + 4 * SETTLE_MS,
    signal,
    sandbox: worktree.confined(sandbox),
  });
  // A package manager first echoes the script, whose words are not the app's.
  const lines = (): string[] =>
    printable(readTail(logFile, MEGABYTE))
      .split("\n")
      .filter((line) => line.trim() !== "" && !/^[>$] (?!Ready)/.test(line));
  const isReady = async (): Promise<boolean> => {
    if (typeof ready === "string") return lines().some((line) => line.includes(ready));
    if (await isOpen(port)) return true;
    return ready === null && lines().some(saysReady);
  };

  let isRunning = true;
  const ending = app.exit.finally(() => {
    isRunning = false;
  });
  const deadline = performance.now() + deadlineMs;
  let wasReady = false;
  while (isRunning && !wasReady && performance.now() < deadline) {
    await sleep(POLL_MS);
    wasReady = await isReady();
  }
  if (wasReady) await Promise.race([sleep(SETTLE_MS), ending]);
  app.end();
  const exit = await ending;
  signal.throwIfAborted();

  // A command-line program has started if it said something and ended well.
  const ranWell = exit.kind === "exited" && exit.code === 0 && (ready === null ? lines().length > 0 : await isReady());
  if (ranWell || (wasReady && exit.kind === "ended")) return { hasStarted: true };
  const reason =
    exit.kind === "ended" || exit.kind === "timeout"
      ? `it did not ${awaited(ready)} within ${formatDuration(deadlineMs)}`
      : `it ended (${describeExit(exit)})`;
  return { hasStarted: false, reason, output: printable(readTail(logFile, 1500)).trim() };
}

export function saysReady(line: string): boolean {
  return SAYS_READY.test(line) && !SAYS_BUSY.test(line) && !SAYS_TROUBLE.test(line);
}

/** Whoever types `localhost:3000` means the port, whether or not the app prints it so. */
export function portIn(ready: Startup["ready"]): number | undefined {
  const port = Number(LOCAL_ADDRESS.exec(String(ready))?.[1]);
  return port <= 65535 ? port : undefined;
}

function awaited(ready: Startup["ready"]): string {
  if (ready === null) return "listen on $PORT or say that it is ready";
  return typeof ready === "number" ? `open port ${ready}` : `print "${ready}"`;
}

async function isOpen(port: number): Promise<boolean> {
  const socket = connect({ port, host: "localhost", autoSelectFamily: true });
  const connected = once(socket, "connect", { signal: AbortSignal.timeout(1000) });
  const [outcome] = await Promise.allSettled([connected]);
  socket.destroy();
  return outcome.status === "fulfilled";
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // Only a server on a pipe has another kind of address.
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
