import { cpSync, existsSync } from "node:fs";
import type { AgentEvent, CallResult, Failure } from "../../agents/agent.ts";
import { PawlError } from "../../system/errors.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { Snapshot } from "../../workspace/history.ts";
import type { Work, Worktree } from "../../workspace/worktree.ts";
import type { UnfinishedWork } from "../events.ts";
import type { Task, TaskContext } from "../task.ts";
import { type CallInput, callAgent, forJournal, grantedAccess, siteIn, siteInWorktree } from "./agent-call.ts";
import { aimedAtWorktree } from "./project-paths.ts";
import { emptyTrail, follow, type Trail } from "./trail.ts";
import { keepUnfinished, withUnfinishedWork } from "./unfinished.ts";

/** No part of a call's identity: a replay may find other unfinished work before it. */
export interface CallHistory {
  key?: string;
  unfinished?: UnfinishedWork[];
}

export interface CallOutput {
  result: CallResult;
  /** What a write role left, also when its time or budget ran out first. */
  work: Work | null;
  /** Only with `work`. */
  trail?: Trail;
  /** In place of `work`: what a write role left when it crashed or was interrupted. */
  salvaged?: UnfinishedWork;
}

const POOLS = { read: "reader", scratch: "scratch", write: "agent" } as const;

/** One agent process playing one role. */
export const callTask: Task<CallInput & CallHistory, CallOutput> = {
  name: "call",
  identity: ({ question }) => question,
  luggage({ question: { at }, unfinished = [] }) {
    if (!at) return {};
    return "commit" in at ? { commits: [at, ...unfinished].map(({ commit }) => commit) } : { folders: [at.copyOf] };
  },
  yields: ({ work, salvaged }) => ({ commits: [work, salvaged].flatMap((one) => one?.commit ?? []) }),

  async run(input, context) {
    const { at } = input.question;
    if (at && "commit" in at) {
      const purpose = POOLS[grantedAccess(input.question, context)];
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
  input: CallInput & CallHistory,
  at: Snapshot,
  worktree: Worktree,
  context: TaskContext,
): Promise<CallOutput> {
  const { message } = input.question;
  const access = grantedAccess(input.question, context);
  // A reader gets the commit alone: no dependencies to copy for it, and none of the secrets that `copy:` brings.
  const problem = await (access === "read" ? worktree.checkOut(at.commit) : worktree.setUp(at.commit, context));
  // Work whose dependencies do not install can still be read.
  if (problem && access === "write")
    throw new PawlError("surroundings", `The agent's worktree could not be prepared.\n${problem}`);

  const unfinished = await stillKept(input.unfinished ?? [], context);
  if (unfinished.length > 0) worktree.layOutGit(at.commit, { refs: unfinished });
  if (access === "write" && input.key) worktree.occupant = { key: input.key, at, message };

  const trail = emptyTrail();
  const onEvent = (event: AgentEvent): void => follow(trail, event);
  const site = { ...siteInWorktree(worktree, context, context.transcripts()), onEvent };
  const prompt = aimedAtWorktree(input.question, context.project.root, worktree.root);
  const question = { ...input.question, prompt: withUnfinishedWork(prompt, unfinished) };
  const result = forJournal(await callAgent({ ...input, question }, site, context), input);
  if (worktree.isGone) {
    const failure: Failure = { kind: "crash", message: "its worktree was deleted" };
    return { result: { kind: "failed", usage: result.usage, failure }, work: null };
  }
  if (access !== "write") return { result, work: null };
  const hasEnded = result.kind === "answered" || ["timeout", "budget"].includes(result.failure.kind);
  const work = await worktree.commit(at, message).catch((error: unknown) => {
    // Whatever failed the call may keep git from working too, and the call's own failure is the one to tell.
    if (hasEnded && !context.signal.aborted) throw error;
  });
  if (work && hasEnded && !context.signal.aborted) return { result, work, trail };
  const salvaged = work && work.tree !== at.tree ? await keepUnfinished(context.workspace, work.commit) : undefined;
  return { result, work: null, salvaged };
}

/** Git drops a commit some time after `pawl clean --force` has removed its ref. */
async function stillKept(works: UnfinishedWork[], { workspace }: TaskContext): Promise<UnfinishedWork[]> {
  const found = await Promise.all(works.map(({ commit }) => workspace.history.resolve(`${commit}^{commit}`)));
  return works.filter((_, index) => found[index]);
}
