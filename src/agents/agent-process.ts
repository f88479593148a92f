import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatDuration, MINUTE, SECOND } from "../system/duration.ts";
import { readTail } from "../system/files.ts";
import { describeExit, type Exit, type RunningProcess, startProcess, succeeded } from "../system/process.ts";
import { printable } from "../system/text.ts";
import type { CallRequest, Failure } from "./agent.ts";

/** An agent that has had its last word and stays quiet for this long has finished, whether or not it exits. */
export const QUIET_MS = 3 * SECOND;

const STDERR_BYTES = 1500;

interface AgentProcess extends RunningProcess {
  stdout: string;
  stderr: string;
}

/** Starts an agent with its prompt as standard input, and its output going to files beside that. */
export function startAgent(command: string[], request: CallRequest, instead?: "pipe" | { text: string }): AgentProcess {
  const prompt = saveFile(request, "prompt.md", request.prompt);
  const stdin = typeof instead === "object" ? saveFile(request, "stdin.log", instead.text) : (instead ?? prompt);
  const outputs = { stdout: join(request.folder, "stdout.log"), stderr: stderrOf(request) };
  return { ...startProcess({ ...request, command, stdin, ...outputs }), ...outputs };
}

/** Runs to its end even when the call has been stopped. */
export async function tidyUp(command: string[], { cwd, env, folder, sandbox }: CallRequest): Promise<void> {
  if (!existsSync(folder) || !existsSync(cwd)) return;
  const log = join(folder, "tidy.log");
  const bounds = { timeoutMs: MINUTE, signal: new AbortController().signal };
  await startProcess({ command, cwd, env, sandbox, stdout: log, stderr: log, ...bounds }).exit;
}

/** Writes a file in the call's folder, and returns its path. */
export function saveFile({ folder }: CallRequest, name: string, content: string): string {
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

function stderrOf({ folder }: CallRequest): string {
  return join(folder, "stderr.log");
}

/** The failure of an agent that ended with no answer, and with no reason of its own. */
export function failureOfExit(exit: Exit, request: CallRequest): Failure {
  switch (exit.kind) {
    case "not-started":
      return {
        kind: "setup",
        message: describeExit(exit),
        hint: "Install the program, or correct the agent's `command` in pawl.yaml.",
      };
    case "timeout":
      return {
        kind: "timeout",
        message: `no answer within ${formatDuration(request.timeoutMs)}`,
        hint: "Allow more time with --timeout.",
      };
    case "ended":
      return { kind: "crash", message: describeExit(exit) };
    default: {
      const ending = succeeded(exit) ? "exit code 0, but no answer" : describeExit(exit);
      const stderr = printable(readTail(stderrOf(request), STDERR_BYTES)).trim();
      return { kind: "crash", message: stderr ? `${ending}: ${stderr}` : ending };
    }
  }
}
