import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promptWithSchema } from "../../src/agents/reply.ts";
import { UNKNOWN_USAGE } from "../../src/agents/usage.ts";
import type { CallInput, Question } from "../../src/engine/calls/agent-call.ts";
import type { CallOutput } from "../../src/engine/calls/call-task.ts";
import { emptyTrail } from "../../src/engine/calls/trail.ts";
import type { Executor, TaskContext } from "../../src/engine/task.ts";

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

/** Plays one call. Its reply is text, or an object for a role that replies in JSON. The default is "Done." */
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
  const { role, schema, access, at, message, webSearch } = question;
  const play = async (files: Files): Promise<CallOutput["result"]> => {
    const said = (await actor({ role, prompt: promptWithSchema(question), schema, ...files })) ?? "Done.";
    const reply = typeof said === "string" ? said : JSON.stringify(said);
    return { kind: "answered", reply, usage: UNKNOWN_USAGE, withoutWebSearch: webSearch };
  };
  if (access === "read" || !at?.commit) return { result: await play(readOnly(at, context)), work: null };

  return context.workspace.borrow("agent", at.commit, async (worktree) => {
    await worktree.checkOut(at.commit);
    const result = await play(filesIn(join(worktree.root, context.workspace.origin.subfolder)));
    return { result, work: await worktree.commit(at, message), trail: emptyTrail() };
  });
}

export function filesIn(folder: string): Files {
  return {
    read: (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : ""),
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    },
    remove: (path) => rmSync(join(folder, path), { recursive: true }),
  };
}

function readOnly(at: Question["at"], context: TaskContext): Files {
  const refuse = (): never => {
    throw new Error("This call has no worktree. To let it change files, play it with a process.");
  };
  const read = (path: string): string =>
    spawnSync("git", ["show", `${at.commit}:./${path}`], { cwd: context.project.cwd, encoding: "utf8" }).stdout;
  return { read, write: refuse, remove: refuse };
}
