import { Console } from "node:console";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { type Cast, executorInMemory } from "./memory-executor.ts";
import { jsonResultOf, pawlProgram } from "./sandbox.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let isBusy = false;

/**
 * The sandbox, with `pawlJson` and `command` run from the source in the test's own process, which saves pawl's start-up.
 * `pawl` and `built` still start the built CLI, for what needs a process: signals, kills, rivals and demos.
 */
export function inProcess(sandbox) {
  const cast: Cast = {};
  const command = (args: string[], options = {}) =>
    // A process has one environment and one standard output, so a second command at once needs a process of its own.
    isBusy
      ? sandbox.pawl(args, options)
      : within(sandbox, options, async () => {
          process.argv = [process.execPath, pawlProgram, ...args];
          const executors = await import("../../src/engine/local-executor.ts");
          const { localExecutor } = executors;
          using _ = vi
            .spyOn(executors, "localExecutor")
            .mockImplementation((...given) => executorInMemory(localExecutor(...given), cast));
          // A run that the built CLI began is replayed here, and the other way round.
          const builds = await import("../../src/system/build.ts");
          const built = builds.thisBuild(dirname(pawlProgram));
          using _build = vi.spyOn(builds, "thisBuild").mockReturnValue(built);
          await (await import("../../src/cli/program.ts")).main("0.0.0");
        });
  return {
    ...sandbox,
    /** By the names of agents in pawl.yaml. A call that finds no actor here starts its agent as usual. */
    cast,
    command,
    pawlJson: async (args: string[], options = {}) => jsonResultOf(await command([...args, "--json"], options)),
    built: sandbox,
  };
}

/** The entry in pawl.yaml of an agent whose module exports `actorIn(folder)`. In this process it plays in memory. */
export function actingAgent(sandbox, name: string, module: URL, folder: string) {
  sandbox.cast[name] = () => async (call) => (await import(module.href)).actorIn(folder)(call);
  return { type: "command", command: ["node", join(import.meta.dirname, "actor-program.mjs"), module.href, folder] };
}

/** Gives this process the sandbox's environment and no other, its folder, and outputs of its own, until `work` ends. */
async function within(sandbox, { cwd = sandbox.project, env = {} }, work: () => Promise<void>) {
  isBusy = true;
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const before = { env: { ...process.env }, cwd: process.cwd(), console, argv: process.argv, title: process.title };
  const listeners = STOP_SIGNALS.flatMap((signal) => process.listeners(signal));
  const added = (signal: NodeJS.Signals) => process.listeners(signal).filter((one) => !listeners.includes(one));
  const spies = [
    vi.spyOn(process, "stdout", "get").mockReturnValue(stdout),
    vi.spyOn(process, "stderr", "get").mockReturnValue(stderr),
  ];
  let exitCode: typeof process.exitCode;
  try {
    setEnvironment({ ...sandbox.env, ...env });
    // In a worker thread, `process.env` is a copy that the system does not see.
    if (homedir() !== process.env.HOME) throw new Error("pawl would find this machine's home folder.");
    process.chdir(cwd);
    globalThis.console = new Console(stdout, stderr);
    const working = work();
    // A test that fails in the middle must not leave its run to the next test.
    onTestFinished(async () => {
      for (const stop of added("SIGTERM")) stop("SIGTERM");
      await working.catch(() => {});
    });
    await working;
    exitCode = process.exitCode;
  } finally {
    for (const signal of STOP_SIGNALS) for (const listener of added(signal)) process.off(signal, listener);
    for (const spy of spies) spy.mockRestore();
    globalThis.console = before.console;
    Object.assign(process, { argv: before.argv, title: before.title, exitCode: undefined });
    process.chdir(before.cwd);
    setEnvironment(before.env);
    for (const stream of [stdout, stderr]) stream.end();
    isBusy = false;
  }
  const [out, err] = (await printed).map((output) => output.replace(/\n$/, ""));
  return { stdout: out, stderr: err, exitCode: exitCode ?? 0 };
}

function setEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}
