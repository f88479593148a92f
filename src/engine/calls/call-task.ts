import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { AgentEvent, CallResult, Failure } from "../../agents/agent.ts";
import { PawlError } from "../../system/errors.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { Snapshot } from "../../workspace/history.ts";
import type { Work, Worktree } from "../../workspace/worktree.ts";
import type { Task, TaskContext } from "../task.ts";
import { type CallInput, callAgent, forJournal, siteIn } from "./agent-call.ts";
import { aimedAtWorktree } from "./project-paths.ts";
import { emptyTrail, follow, type Trail } from "./trail.ts";

export interface CallOutput {
  result: CallResult;
  /** What a write role left, also when its time or budget ran out first. */
  work: Work | null;
  /** Only with `work`. */
  trail?: Trail;
}

/** One agent process playing one role. */
export const callTask: Task<CallInput, CallOutput> = {
  name: "call",
  identity: ({ question }) => question,
  luggage: ({ question: { at } }) => (!at ? {} : "commit" in at ? { commits: [at.commit] } : { folders: [at.copyOf] }),
  yields: ({ work }) => ({ commits: work ? [work.commit] : [] }),

  async run(input, context) {
    const { at, access } = input.question;
    if (at && "commit" in at) {
      const purpose = access === "read" ? "reader" : "agent";
      return context.workspace.borrow(purpose, at.commit, (worktree) => callInWorktree(input, at, worktree, context));
    }
    const result = await inScratchFolder((cwd) => {
      if (at && existsSync(at.copyOf)) cpSync(at.copyOf, cwd, { recursive: true });
      return callAgent(input, siteIn(cwd, context.transcripts()), context);
    });
    return { result: forJournal(result, input), work: null };
  },
};

async function callInWorktree(
  input: CallInput,
  at: Snapshot,
  worktree: Worktree,
  context: TaskContext,
): Promise<CallOutput> {
  const { access, message } = input.question;
  // A reader gets the commit alone: no dependencies to copy for it, and none of the secrets that `copy:` brings.
  const problem = await (access === "read" ? worktree.checkOut(at.commit) : worktree.setUp(at.commit, context));
  if (problem) throw new PawlError("surroundings", `The agent's worktree could not be prepared.\n${problem}`);

  const cwd = join(worktree.root, context.workspace.origin.subfolder);
  mkdirSync(cwd, { recursive: true });
  const trail = emptyTrail();
  const onEvent = (event: AgentEvent): void => follow(trail, event);
  const confine = (sandbox: Sandbox): Sandbox | null => worktree.confined(sandbox);
  const site = { cwd, env: worktree.environment, folder: context.transcripts(), onEvent, confine };
  const question = { ...input.question, prompt: aimedAtWorktree(input.question, context.project.root, worktree.root) };
  const result = forJournal(await callAgent({ ...input, question }, site, context), input);
  if (worktree.isGone) {
    const failure: Failure = { kind: "crash", message: "its worktree was deleted" };
    return { result: { kind: "failed", usage: result.usage, failure }, work: null };
  }
  const leftWork = result.kind === "answered" || ["timeout", "budget"].includes(result.failure.kind);
  const isWanted = access === "write" && leftWork && !context.signal.aborted;
  return isWanted ? { result, work: await worktree.commit(at, message), trail } : { result, work: null };
}
