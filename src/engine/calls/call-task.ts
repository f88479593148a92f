import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Access, AgentEvent, CallResult, Failure, Usage } from "../../agents/agent.ts";
import type { Config } from "../../config/schema.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import { PawlError } from "../../system/errors.ts";
import { inScratchFolder } from "../../system/files.ts";
import type { Environment } from "../../system/process.ts";
import { oneLine } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/history.ts";
import type { Work, Worktree } from "../../workspace/worktree.ts";
import type { Task, TaskContext } from "../task.ts";
import { configuredAgent, hasOwnEndpoint, type Player, pricesOf } from "./casting.ts";

/** What is asked in a call, whoever answers it. */
export interface Question {
  role: string;
  access: Access;
  prompt: string;
  schema: Record<string, unknown> | undefined;
  webSearch: boolean;
  /** The files that the agent finds; none for an empty folder. */
  at: Snapshot | null;
  /** For the commit of a write role's work. */
  message: string;
}

export interface CallInput {
  question: Question;
  player: Player;
  maxCostUsd: number | undefined;
}

export interface CallOutput {
  result: CallResult;
  /** What a write role left, also when its time or budget ran out first. */
  work: Work | null;
}

/** Of a reply in prose the journal keeps the end. The whole is in `reply.md`. */
const MAX_PROSE_LENGTH = 4000;

/** One agent process playing one role. */
export const callTask: Task<CallInput, CallOutput> = {
  name: "call",
  identity: ({ question }) => question,

  async run(input, context) {
    const { at, access } = input.question;
    if (at) {
      const purpose = access === "read" ? "reader" : "agent";
      return context.workspace.borrow(purpose, at.commit, (worktree) => callInWorktree(input, at, worktree, context));
    }
    return {
      result: await inScratchFolder((cwd) => callAgent(input, cwd, inheritedEnvironment(), context)),
      work: null,
    };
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
  const problem = await (access === "read" ? worktree.lendUnsupplied(at.commit) : worktree.lend(at.commit, context));
  if (problem) throw new PawlError("surroundings", `The agent's worktree could not be prepared.\n${problem}`);

  const cwd = join(worktree.root, context.workspace.origin.subfolder);
  mkdirSync(cwd, { recursive: true });
  const result = await callAgent(input, cwd, worktree.environment, context);
  if (worktree.isGone) {
    const failure: Failure = { kind: "crash", message: "its worktree was deleted" };
    return { result: { kind: "failed", usage: result.usage, failure }, work: null };
  }
  const leftWork = result.kind === "answered" || ["timeout", "budget"].includes(result.failure.kind);
  const isWanted = access === "write" && leftWork && !context.signal.aborted;
  return { result, work: isWanted ? await worktree.commit(at, message) : null };
}

async function callAgent(input: CallInput, cwd: string, env: Environment, context: TaskContext): Promise<CallResult> {
  const { question, player, maxCostUsd } = input;
  const { config, project, timeoutMs, signal } = context;
  const { kind, settings } = configuredAgent(config, player.agent, project.home);
  const folder = context.transcripts();

  let doing = "starting";
  let usage: Usage | undefined;
  const show = (): void => context.showActivity(`${question.role}: ${doing}`, usage);
  const onEvent = (event: AgentEvent): void => {
    if (event.type === "usage") usage = priced(event.usage, config, player);
    else doing = describe(event) || doing;
    show();
  };
  show();
  const request = { ...question, model: player.model, maxCostUsd, timeoutMs, cwd, env, folder, signal, onEvent };
  const result = await kind.create(settings).call(request);

  const settled = { ...result, usage: priced(result.usage, config, player) };
  if (settled.kind === "failed") return settled;
  if (existsSync(folder)) writeFileSync(join(folder, "reply.md"), settled.reply);
  return question.schema ? settled : { ...settled, reply: settled.reply.trimEnd().slice(-MAX_PROSE_LENGTH) };
}

function describe(event: Exclude<AgentEvent, { type: "usage" }>): string {
  switch (event.type) {
    case "text":
      return oneLine(event.text);
    case "tool-call":
      return oneLine(`${event.tool} ${event.detail}`);
    case "command-failed":
      return oneLine(`failed: ${event.command}`);
  }
}

/** A CLI's own figure stands, unless it would be its vendor's price for another provider's model. */
function priced(usage: Usage, config: Config, player: Player): Usage {
  const prices = pricesOf(config, player);
  const isReported = usage.costUsd !== null && !hasOwnEndpoint(config, player.agent);
  if (!prices || isReported || usage.inputTokens + usage.outputTokens === 0) return usage;
  const perMillion =
    (usage.inputTokens - usage.cachedTokens) * prices.input +
    usage.cachedTokens * (prices.cachedInput ?? prices.input) +
    usage.outputTokens * prices.output;
  return { ...usage, costUsd: perMillion / 1e6, estimated: true };
}
