import { type ChildProcess, fork } from "node:child_process";

/** A copy of this command in a session of its own. It is meant to outlive this process, so it has no deadline. */
export function forkDetached(variables: Record<string, string>): ChildProcess {
  const [, program = "", ...args] = process.argv;
  const env = { ...process.env, ...variables };
  return fork(program, args, { detached: true, env, stdio: ["ignore", "pipe", "pipe", "ipc"] });
}
