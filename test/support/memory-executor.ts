import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { join, posix } from "node:path";
import type { CallResult } from "../../src/agents/agent.ts";
import { promptWithSchema } from "../../src/agents/reply.ts";
import { UNKNOWN_USAGE } from "../../src/agents/usage.ts";
import type { Question } from "../../src/engine/calls/agent-call.ts";
import type { CallOutput } from "../../src/engine/calls/call-task.ts";
import { emptyTrail } from "../../src/engine/calls/trail.ts";
import type { AnyTask, Executor, TaskContext } from "../../src/engine/task.ts";
import type { BenchmarkRun } from "../../src/loops/optimize/benchmark-task.ts";
import { readingsIn } from "../../src/loops/optimize/readings.ts";
import type { ChecksOutput } from "../../src/ratchet/tasks.ts";
import { folderFiles } from "./folder-files.mjs";

/** The files that a call is about. Only a role that may write can change them. */
interface Files {
  /** Empty where there is no such file. */
  read(path: string): string;
  write(path: string, text: string): void;
  remove(path: string): void;
}

interface MemoryCall extends Files {
  role: string;
  /** As a command agent would read it. */
  prompt: string;
  schema: Question["schema"];
  /** Has the call count as so many tokens. */
  spend(tokens: number): void;
}

/** Plays one call. Its reply is text, or an object for a role that replies in JSON. To throw is to crash. */
export type Actor = (call: MemoryCall) => unknown;

/** For each agent, who plays a role in its place. */
export type Cast = Record<string, (question: Question) => Actor | undefined>;

/** A check for tests that are not about checks. It passes anywhere, so memory can answer it without a worktree. */
export const PASSING_CHECK = "true always";

/** A benchmark for tests that are not about running one. Memory reads that file from the commit, with no worktree. */
export const PRINTING_BENCHMARK = "cat ./src/cost";

/**
 * Answers calls from memory: no agent is started, a reader needs no worktree, and a writer's is not set up with
 * dependencies. Every other step, such as checks, guards and merges, is the real one, on the real repository.
 */
export function executorInMemory(local: Executor, cast: Cast): Executor {
  return {
    execute(task, request, signal) {
      const run = standInFor(task.name, request.input, cast) ?? task.run;
      return local.execute({ ...task, run }, request, signal);
    },
  };
}

function standInFor(task: string, input, cast: Cast): AnyTask["run"] | undefined {
  if (task === "call") {
    const actor = cast[input.player.agent]?.(input.question);
    return actor && ((_, context) => answer(actor, input.question, context));
  }
  if (task === "benchmark" && input.commands.at(-1).command === PRINTING_BENCHMARK) {
    return async (_, context): Promise<BenchmarkRun[]> =>
      input.turns.map((turn) => {
        const stdout = readOnly(turn, context).read("src/cost");
        const readings = readingsIn({ stdout, stderr: "" });
        return { readings, failure: null, hasTimedOut: false, output: stdout.trim(), seconds: 0 };
      });
  }
  if (task === "checks" && input.checks.length === 1 && input.checks[0].command === PASSING_CHECK) {
    const passed = { command: PASSING_CHECK, exit: { kind: "exited", code: 0 }, report: null, excerpt: "" };
    return async (): Promise<ChecksOutput> => ({ results: [passed], unprepared: null });
  }
}

async function answer(actor: Actor, question: Question, context: TaskContext): Promise<CallOutput> {
  const { access, at, message } = question;
  if (access !== "write" || !at?.commit)
    return { result: await play(actor, question, readOnly(at, context), context.signal), work: null };

  return context.workspace.borrow("agent", at.commit, async (worktree) => {
    await worktree.checkOut(at.commit);
    const files = folderFiles(join(worktree.root, context.workspace.origin.subfolder));
    const result = await play(actor, question, files, context.signal);
    if (result.kind === "failed") return { result, work: null };
    return { result, work: await worktree.commit(at, message), trail: emptyTrail() };
  });
}

async function play(actor: Actor, question: Question, files: Files, signal: AbortSignal): Promise<CallResult> {
  const { role, schema, webSearch } = question;
  const common = { usage: UNKNOWN_USAGE, withoutWebSearch: webSearch };
  try {
    signal.throwIfAborted();
    const ended = once(signal, "abort").then(() => signal.throwIfAborted());
    const spend = (inputTokens: number): void => {
      common.usage = { ...UNKNOWN_USAGE, inputTokens };
    };
    const call = { role, prompt: promptWithSchema(question), schema, spend, ...files };
    const reply = (await Promise.race([ended, (async () => actor(call))()])) ?? "Done.";
    return { ...common, kind: "answered", reply: typeof reply === "string" ? reply : JSON.stringify(reply) };
  } catch (error) {
    return { ...common, kind: "failed", failure: { kind: "crash", message: String(error) } };
  }
}

function readOnly(at: Question["at"], context: TaskContext): Files {
  const refuse = (): never => {
    throw new Error("This call has no worktree. To let it change files, play it with a process.");
  };
  const read = (path: string): string => {
    const { history, origin } = context.workspace;
    const name = `${at.commit}:${posix.join(origin.subfolder, path)}`;
    return spawnSync("git", ["--git-dir", history.gitDir, "show", name], { encoding: "utf8" }).stdout;
  };
  return { read, write: refuse, remove: refuse };
}
