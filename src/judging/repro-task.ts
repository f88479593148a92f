import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import pLimit from "p-limit";
import type { Task, TaskContext } from "../api.ts";
import { aimAt } from "../checks/aim.ts";
import { MAX_REPRO_LENGTH, type ReproRun } from "../ratchet/finding.ts";
import { MINUTE } from "../system/duration.ts";
import { MEGABYTE, readTail } from "../system/files.ts";
import { pathInRun } from "../system/names.ts";
import { describeExit, type Environment, startProcess, succeeded } from "../system/process.ts";
import { clip, oneLine, printable } from "../system/text.ts";
import type { Worktree } from "../workspace/worktree.ts";
import { obstacleOf, SHELL_NAME } from "./repro-obstacle.ts";

export interface ReproInput {
  commit: string;
  command: string;
}

/** Runs the command with these variables added. */
type RunCommand = (env?: Environment) => Promise<ReproRun>;

const DEADLINE_MS = 2 * MINUTE;
const MAX_OUTPUT_LENGTH = 1500;

/** Agents try their commands in bash, and some of its syntax means something else to `sh`. */
const BASH = "/bin/bash";

/** Two that use one port or one file outside their folders would fail each other. */
const oneAtATime = pLimit(1);

export const reproTask: Task<ReproInput, ReproRun> = {
  name: "repro",
  luggage: ({ commit }) => ({ commits: [commit] }),
  run: (input, context) => runRepro(input, context),
};

/**
 * Runs a repro in the sandbox, on a fresh copy of the commit with its dependencies. `around` may first set up what it
 * needs there, such as a running app.
 */
export async function runRepro(
  input: ReproInput,
  context: TaskContext,
  around: (worktree: Worktree, runCommand: RunCommand) => Promise<ReproRun> = (_, runCommand) => runCommand(),
): Promise<ReproRun> {
  const { commit, command } = input;
  if (!context.sandbox) return { commit, outcome: "not-run", reason: "there is no sandbox", output: "" };
  if (command.length >= MAX_REPRO_LENGTH) return cannotRun(commit, "it is too long");
  if (command.includes("\0")) return cannotRun(commit, "it holds a NUL character");
  return oneAtATime(() =>
    context.workspace.borrow("scratch", commit, async (worktree) => {
      // It would go on testing that copy, whatever became of the work.
      if (command.includes(dirname(dirname(worktree.root)))) {
        return cannotRun(commit, "it names its author's copy of the project by an absolute path");
      }
      context.showActivity(`repro: ${oneLine(command)}`);
      const problem = await worktree.setUp(commit, context);
      if (problem) return cannotRun(commit, "the dependencies could not be installed", problem);
      return around(worktree, (env = {}) => execute(input, worktree, env, context));
    }),
  );
}

export function cannotRun(commit: string, reason: string, output = ""): ReproRun {
  return { commit, outcome: "cannot-run", reason, output: clip(output, MAX_OUTPUT_LENGTH) };
}

async function execute(
  { commit, command }: ReproInput,
  worktree: Worktree,
  env: Environment,
  { project, workspace, sandbox, signal, timeoutMs, transcripts }: TaskContext,
): Promise<ReproRun> {
  const cwd = join(worktree.root, workspace.origin.subfolder);
  mkdirSync(cwd, { recursive: true });
  const logFile = join(transcripts(), "repro.log");
  const shell = existsSync(BASH) ? [BASH, "--norc"] : ["/bin/sh"];
  const exit = await startProcess({
    command: [...shell, "-c", aimAt(worktree.root, project.root, command), SHELL_NAME],
    cwd,
    env: { CI: "true", ...worktree.environment, ...env },
    stdout: logFile,
    stderr: logFile,
    timeoutMs: Math.min(timeoutMs, DEADLINE_MS),
    signal,
    sandbox: worktree.confined(sandbox),
  }).exit;
  signal.throwIfAborted();

  const output = printable(readTail(logFile, MEGABYTE)).trim();
  const hasPassed = succeeded(exit);
  const obstacle = obstacleOf({ command, cwd, exit, output });
  // Paths into this copy would send a builder to the wrong files.
  const shown = output.replaceAll(`${pathToFileURL(cwd).href}/`, "").replaceAll(`${cwd}/`, "");
  const whole = shown.length > MAX_OUTPUT_LENGTH && { log: pathInRun(logFile) };
  if (obstacle) return { ...cannotRun(commit, obstacle, shown), ...whole };
  const outcome = hasPassed ? "passes" : "fails";
  return { commit, outcome, reason: describeExit(exit), output: clip(shown, MAX_OUTPUT_LENGTH), ...whole };
}
