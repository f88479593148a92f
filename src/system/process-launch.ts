import { type ChildProcess, fork, type SpawnOptions, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import crossSpawn from "cross-spawn";
import { processTable } from "./process-table.ts";
import { OWNER_MARK, ProcessTree } from "./process-tree.ts";

/** What is to be started. */
export interface SpawnRequest {
  /** A program with its arguments, or one line for the shell. */
  command: readonly string[] | string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

type Stdio = (number | "pipe" | "ignore")[];

export interface Launched {
  /** Has the process's streams, and emits its `exit` or `error`. */
  child: ChildProcess;
  /** Ends the process, if it still runs, and whatever it has started. */
  endTree(): Promise<void>;
}

/** Starts a process in the way that lets this system find its descendants. `outputs` are the files among `stdio`. */
export const launch: (request: SpawnRequest, stdio: Stdio, outputs: string[]) => Launched =
  process.platform === "win32" ? launchKept : launchMarked;

/** How often descendants are noted, while they can still be traced through their parents. */
const SURVEY_MS = 1000;

let launches = 0;

function launchMarked(request: SpawnRequest, stdio: Stdio, outputs: string[]): Launched {
  const serial = `${++launches}.`;
  let strangers: Set<number> | undefined = new Set(processTable.pids());
  const env = { ...request.env, PWD: request.cwd, [OWNER_MARK]: serial };
  const child = spawnRequested({ ...request, env }, { stdio, detached: true });
  const tree = new ProcessTree({ mark: `${OWNER_MARK}=${serial}`, root: child.pid, outputs });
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

export function spawnRequested({ command, cwd, env }: SpawnRequest, options: SpawnOptions): ChildProcess {
  // On Windows, cross-spawn takes a shell's exit code 1 for a program that is missing.
  if (typeof command === "string") return spawn(command, { cwd, env, shell: true, ...options });
  const [program = "", ...args] = command;
  // Node itself refuses to start a `.cmd` shim.
  return crossSpawn(program, args, { cwd, env, ...options });
}
