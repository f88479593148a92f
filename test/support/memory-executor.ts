import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { join, posix } from "node:path";
import type { CallResult } from "../../src/agents/agent.ts";
import { promptWithSchema } from "../../src/agents/reply.ts";
import { UNKNOWN_USAGE } from "../../src/agents/usage.ts";
import type { CallInput, Question } from "../../src/engine/calls/agent-call.ts";
import type { CallOutput } from "../../src/engine/calls/call-task.ts";
import { emptyTrail } from "../../src/engine/calls/trail.ts";
import type { Executor, TaskContext } from "../../src/engine/task.ts";
import { folderFiles } from "./folder-files.mjs";

/** The files that a call is about. Only a role that may write can change them. */
export interface Files {
  /** Empty where there is no such file. */
  read(path: string): string;
  write(path: string, text: string): void;
  remove(path: string): void;
}

export interface MemoryCall extends Files {
  role: string;
  /** As a command agent would read it. */
  prompt: string;
  schema: Question["schema"];
}

/** Plays one call. Its reply is text, or an object for a role that replies in JSON. To throw is to crash. */
export type Actor = (call: MemoryCall) => unknown;

/** For each agent, who plays a role in its place. */
export type Cast = Record<string, (question: Question) => Actor | undefined>;

/**
 * Answers calls from memory: no agent is started, a reader needs no worktree, and a writer's is not set up with
 * dependencies. Every other step, such as checks, guards and merges, is the real one, on the real repository.
 */
export function executorInMemory(local: Executor, cast: Cast): Executor {
  return {
    execute(task, request, signal) {
      const input = request.input as CallInput;
      const actor = task.name === "call" && cast[input.player.agent]?.(input.question);
      const run = (_: never, context: TaskContext) => answer(actor, input.question, context);
      return local.execute(actor ? { ...task, run } : task, request, signal);
    },
  };
}

async function answer(actor: Actor, question: Question, context: TaskContext): Promise<CallOutput> {
  const { access, at, message } = question;
  if (access === "read" || !at?.commit)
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
    const call = { role, prompt: promptWithSchema(question), schema, ...files };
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
