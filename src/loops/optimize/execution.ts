import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Check, TaskContext } from "../../api.ts";
import { aimAt } from "../../checks/aim.ts";
import { findBash } from "../../checks/shims.ts";
import { SECOND } from "../../system/duration.ts";
import { MEGABYTE, readTail } from "../../system/files.ts";
import { type Exit, startProcess } from "../../system/process.ts";
import type { Worktree } from "../../workspace/worktree.ts";

export interface Execution {
  exit: Exit;
  hasSucceeded: boolean;
  stdout: string;
  stderr: string;
  seconds: number;
}

interface Site extends Pick<TaskContext, "project" | "sandbox" | "signal" | "timeoutMs"> {
  worktree: Worktree;
  /** The start of the paths of its logs. */
  log: string;
  /** Whether a failure early in a pipeline counts. */
  hasPipefail: boolean;
}

const PIPE = /(?<!\|)\|(?!\|)/;
const KILLED_BY_SIGPIPE = 141;
/** pawl's own clock would also count the sandbox's start, and each moment in which pawl waits for a processor. */
const TIMED = 'TIMEFORMAT=%6R; clock=$1; shift; { time "$@" 2>&3 3>&-; } 3>&2 2>"$clock"';
const SECONDS = /^(\d+)[.,](\d+)$/m;

/** Runs a command in a worktree that is ready for it, and times it. */
export async function execute({ command, folder }: Check, site: Site): Promise<Execution> {
  const { worktree, log, project, sandbox, signal, timeoutMs } = site;
  const cwd = join(worktree.root, folder);
  mkdirSync(cwd, { recursive: true });
  const env = { CI: "true", ...worktree.environment };
  const line = aimAt(worktree.root, project.root, command);
  const bash = findBash(env);
  const shell = bash && site.hasPipefail && PIPE.test(line) ? [bash, "--norc", "-o", "pipefail"] : ["/bin/sh"];
  const logs = { stdout: `${log}.log`, stderr: `${log}.stderr.log` };
  writeFileSync(`${log}.seconds`, "");
  const clock = realpathSync(`${log}.seconds`);
  const started = performance.now();
  const exit = await startProcess({
    command: bash ? [bash, "--norc", "-c", TIMED, "sh", clock, ...shell, "-c", line] : line,
    ...{ cwd, env, ...logs, timeoutMs, signal },
    sandbox: worktree.confined(sandbox)?.with({ writable: [clock] }) ?? null,
  }).exit;
  const ownSeconds = Math.round(performance.now() - started) / SECOND;
  signal.throwIfAborted();

  // Paths into this copy would send a builder to the wrong files.
  const read = (path: string): string => readTail(path, 4 * MEGABYTE).replaceAll(`${cwd}/`, "");
  const [stdout, stderr] = [read(logs.stdout), read(logs.stderr)];
  const [, whole, fraction] = SECONDS.exec(read(clock)) ?? [];
  const seconds = whole === undefined ? ownSeconds : Number(`${whole}.${fraction}`);
  return { exit, hasSucceeded: hasSucceeded(command, exit, stdout, stderr), stdout, stderr, seconds };
}

/** `head` cuts off what feeds it, and `grep` exits 1 when it has counted nothing. Neither is a crash. */
function hasSucceeded(command: string, exit: Exit, stdout: string, stderr: string): boolean {
  if (exit.kind !== "exited") return false;
  const hasCountedNone = /\b([ef]?grep|rg)\b/.test(command) && stdout.trim() === "0" && stderr.trim() === "";
  return (
    exit.code === 0 || (exit.code === KILLED_BY_SIGPIPE && PIPE.test(command)) || (exit.code === 1 && hasCountedNone)
  );
}
