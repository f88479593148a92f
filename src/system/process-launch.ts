import { type ChildProcess, fork, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import crossSpawn from "cross-spawn";
import { SECOND } from "./duration.ts";
import { processTable } from "./process-table.ts";
import { OWNER_MARK, ProcessTree } from "./process-tree.ts";

/** What is to be started. */
export interface SpawnRequest {
  /** A program with its arguments, or one line for the shell. */
  command: readonly string[] | string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /**
   * Nothing outlives a `job`, the default, such as an agent or a check. A `tool` such as git is trusted to clear up
   * after itself, which spares the search for its descendants. Both are out of the reach of Ctrl-C, which would leave
   * a write half done. An `interactive` tool is not: it keeps the terminal, where it may ask for a passphrase.
   */
  kind?: "job" | "tool" | "interactive";
}

type Stdio = (number | "pipe" | "ignore")[];

export interface Launched {
  /** Has the process's streams, and emits its `exit` or `error`. */
  child: ChildProcess;
  /** Ends the process, if it still runs, and whatever it has started. */
  endTree(): Promise<void>;
}

/** Starts a process in the way that lets this system find its descendants. `outputs` are the files among `stdio`. */
export function launch(request: SpawnRequest, stdio: Stdio, outputs: string[]): Launched {
  if ((request.kind ?? "job") !== "job") return launchTool(request, stdio);
  return process.platform === "win32" ? launchKept(request, stdio) : launchMarked(request, stdio, outputs);
}

/** How often descendants are noted, while they can still be traced through their parents. */
const SURVEY_MS = 1000;

let launches = 0;

function launchMarked(request: SpawnRequest, stdio: Stdio, outputs: string[]): Launched {
  let strangers: Set<number> | undefined = new Set(processTable.pids());
  const { child, tree } = spawnMarked(request, { stdio, detached: true }, outputs);
  const surveys = setInterval(() => {
    // By now the id of an older process may have been given to one of ours.
    strangers = undefined;
    tree.survey();
  }, SURVEY_MS);
  return {
    child,
    async endTree() {
      clearInterval(surveys);
      await tree.end(strangers);
      // For systems without a process table to read; it does nothing to a child that is gone.
      child.kill("SIGKILL");
    },
  };
}

function launchTool(request: SpawnRequest, stdio: Stdio): Launched {
  // On Windows, to detach it would open a console window.
  const detached = request.kind === "tool" && process.platform !== "win32";
  const { child, tree } = spawnMarked(request, { stdio, detached, windowsHide: request.kind === "tool" });
  return {
    child,
    async endTree() {
      if (child.pid === undefined || child.exitCode !== null) return;
      if (process.platform === "win32") return endWindowsTree(child);
      await tree.end();
      child.kill("SIGKILL");
    },
  };
}

/** With the mark, what outlives a killed pawl is ended before a resume works in the same place. */
function spawnMarked(
  request: SpawnRequest,
  options: SpawnOptions,
  outputs?: string[],
): { child: ChildProcess; tree: ProcessTree } {
  const serial = `${++launches}.`;
  const env = { ...request.env, PWD: request.cwd, [OWNER_MARK]: serial };
  const child = spawnRequested({ ...request, env }, options);
  return { child, tree: new ProcessTree({ mark: `${OWNER_MARK}=${serial}`, root: child.pid, outputs }) };
}

/**
 * Windows shows no groups and no environments, so a tree can be found only while its root lives. When pawl dies, Node
 * ends pawl's own children and none of theirs: the shell of a `.cmd` shim, but not the agent behind it. So the root is
 * the child of a detached keeper, which ends the tree once its channel to pawl closes, for whichever reason.
 */
function launchKept({ command, cwd, env }: SpawnRequest, stdio: Stdio): Launched {
  const program = fileURLToPath(new URL("keeper.js", import.meta.url));
  const keeper = fork(program, { stdio: [...stdio, "ipc"], detached: true, execArgv: [] });
  const gone = new Promise((resolve) => keeper.once("exit", resolve));
  keeper.once("message", (failure: string) => keeper.emit("error", new Error(failure)));
  keeper.send({ command, cwd, env: { ...env, PWD: cwd } } satisfies SpawnRequest, () => {});
  return {
    child: keeper,
    async endTree() {
      if (keeper.connected) keeper.disconnect();
      if (keeper.pid !== undefined) await gone;
    },
  };
}

export function endWindowsTree(root: ChildProcess): void {
  // By its full path, since Windows would first look for it in the current folder.
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawnSync(taskkill, ["/PID", `${root.pid}`, "/T", "/F"], { windowsHide: true, timeout: 10 * SECOND });
  root.kill();
}

export function spawnRequested({ command, cwd, env }: SpawnRequest, options: SpawnOptions): ChildProcess {
  // On Windows, cross-spawn takes a shell's exit code 1 for a program that is missing.
  if (typeof command === "string") return spawn(command, { cwd, env, shell: true, ...options });
  const [program = "", ...args] = command;
  // Node itself refuses to start a `.cmd` shim.
  return crossSpawn(program, args, { cwd, env, ...options });
}
