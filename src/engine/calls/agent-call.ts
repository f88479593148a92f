import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Access, AgentEvent, CallRequest, CallResult, Failure, Usage } from "../../agents/agent.ts";
import { agentEnvironment } from "../../agents/environment.ts";
import { unpricedTokensOf } from "../../agents/usage.ts";
import type { Config } from "../../config/schema.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import type { Environment } from "../../system/process.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import { oneLine } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/history.ts";
import { foldersDownTo } from "../../workspace/project.ts";
import type { Worktree } from "../../workspace/worktree.ts";
import type { TokensLeft } from "../budget.ts";
import type { TaskContext } from "../task.ts";
import { agentSandbox, confinementOf } from "./agent-sandbox.ts";
import { configuredAgent, hasOwnEndpoint, type Player, pricesOf } from "./casting.ts";

/** The files that an agent finds: a commit's, a copy of a folder that an earlier step left, or none. */
export type Scene = Snapshot | { copyOf: string } | null;

/** What is asked in a call, whoever answers it. */
export interface Question {
  role: string;
  access: Access;
  needsShell?: boolean;
  prompt: string;
  schema: Record<string, unknown> | undefined;
  webSearch: boolean;
  at: Scene;
  /** For the commit of a write role's work. */
  message: string;
}

export interface CallInput {
  question: Question;
  player: Player;
  maxCostUsd: number | undefined;
  tokensLeft?: TokensLeft;
  /** `maxCostUsd` is money, and so no limit on a subscription. */
  sparesSubscription?: boolean;
  /** An earlier try has met an overload, which is how some gateways say that they lack a model. */
  wasOverloaded?: boolean;
}

type Site = Pick<CallRequest, "cwd" | "env" | "folder" | "isolation"> &
  Partial<Pick<CallRequest, "onEvent">> & {
    /** Lets the call write its own folders. */
    confine(sandbox: Sandbox): Sandbox | null;
  };
type CallContext = Omit<TaskContext, "workspace" | "castingOf" | "transcripts" | "holdoutSandbox" | "secrets">;

/** Of a reply in prose the journal keeps the end. The whole is in `reply.md`. */
const MAX_PROSE_LENGTH = 4000;

/** Runs the agent in a folder that is ready for it. A small model that is turned away gives way to the usual one. */
export async function callAgent(input: CallInput, site: Site, context: CallContext): Promise<CallResult> {
  const { usual } = input.player;
  const first = await callPlayer(input, site, context);
  if (first.kind === "answered" || !usual || first.usage.outputTokens > 0 || context.signal.aborted) return first;
  if (!mayLackModel(first.failure, input)) return first;
  return callPlayer({ ...input, player: { ...usual, withoutSmallModel: true } }, site, context);
}

/** Endpoints turn a model away with every status, so only a call to the usual one can tell. */
function mayLackModel({ kind, message }: Failure, { wasOverloaded = false }: CallInput): boolean {
  if (kind === "crash") return /model|API error|not found|invalid|\b4\d\d\b/i.test(message);
  return kind === "overload" ? wasOverloaded : kind === "setup" || kind === "login";
}

/** Shows what the agent does, and prices what it spent. */
async function callPlayer(input: CallInput, site: Site, context: CallContext): Promise<CallResult> {
  const { player } = input;
  const question = { ...input.question, access: grantedAccess(input.question, context) };
  const { config, project, timeoutMs, signal } = context;
  const ownFolders = foldersDownTo(context.ownFolder, project);
  const agent = configuredAgent(config, player.agent, project.home);
  const { kind, settings } = agent;
  const isReadOnly = question.access === "read" && kind.readsByShell && !settings.sandbox;
  const own =
    context.sandbox && (isReadOnly ? context.sandbox.with({ readable: [site.cwd] }) : site.confine(context.sandbox));
  const sandbox =
    own && (await agentSandbox(own.with({ readable: [site.folder] }), agent, config, project, ownFolders));
  // As when the project, or a trial's answers, lie in the agent's own state folder.
  if (kind.readsByShell && sandbox?.hasGap) settings.sandbox = true;

  const isSubscriber =
    kind.account?.(agentEnvironment(site.env, settings), ownFolders, settings.args) === "subscription";
  const maxCostUsd = isSubscriber && input.sparesSubscription ? undefined : input.maxCostUsd;
  // A CLI that reports a cost also says who pays it.
  const billed = (usage: Usage): Usage => ({
    ...priced(usage, config, player),
    ...(isSubscriber && usage.costUsd === null && { onSubscription: true }),
  });

  let doing = "starting";
  let usage: Usage | undefined;
  const show = (): void => context.showActivity(`${question.role}: ${doing}`, usage);
  const onEvent = (event: AgentEvent): void => {
    if (event.type === "usage") usage = billed(event.usage);
    else doing = describe(event) || doing;
    if (event.type === "command-failed") sandbox?.explain(event.output);
    show();
    site.onEvent?.(event);
  };
  show();
  const isOverLimit = (used: Usage): boolean => isOver(billed(used), maxCostUsd, input.tokensLeft);
  const bounds = { maxCostUsd, isOverLimit, timeoutMs, signal, ...confinementOf(sandbox, settings, site.env) };
  const request = { ...question, ...site, ...bounds, ownFolders, model: player.model, onEvent };
  const driver = await kind.loadDriver();
  const result = await driver.call(request, settings);

  if (result.kind === "answered" && question.access === "write") sandbox?.explain(result.reply);
  if (result.kind === "answered" && existsSync(site.folder)) writeFileSync(join(site.folder, "reply.md"), result.reply);
  const withoutSmallModel = result.kind === "answered" && player.withoutSmallModel;
  return { ...result, usage: billed(result.usage), ...(withoutSmallModel && { withoutSmallModel }) };
}

function isOver(usage: Usage, maxCostUsd: number | undefined, left: TokensLeft | undefined): boolean {
  const reaches = (used: number, limit = Number.POSITIVE_INFINITY): boolean => used >= limit;
  return (
    reaches(usage.costUsd ?? 0, maxCostUsd) ||
    reaches(usage.inputTokens + usage.outputTokens, left?.all) ||
    reaches(unpricedTokensOf(usage), left?.unpriced)
  );
}

/** What a role judges may be a stranger's work, which must not get to run commands with nothing around them. */
export function grantedAccess({ access, needsShell }: Question, { sandbox }: Pick<TaskContext, "sandbox">): Access {
  return access === "scratch" && !sandbox && !needsShell ? "read" : access;
}

/** For a call that works in a plain folder. */
export function siteIn(cwd: string, transcripts: string): Site {
  return {
    cwd,
    env: inheritedEnvironment(),
    folder: transcripts,
    confine: (sandbox) => sandbox.with({ writable: [cwd] }),
  };
}

/** For a call in a worktree, from the folder where the person typed the command. `env` and `writable` add to its own. */
export function siteInWorktree(
  worktree: Worktree,
  { workspace }: TaskContext,
  transcripts: string,
  { env, writable = [] }: { env?: Environment; writable?: string[] } = {},
): Site {
  const cwd = join(worktree.root, workspace.origin.subfolder);
  mkdirSync(cwd, { recursive: true });
  return {
    cwd,
    env: { ...worktree.environment, ...env },
    folder: transcripts,
    confine: (sandbox) => worktree.confined(sandbox.with({ writable })),
  };
}

export function forJournal(result: CallResult, { question }: CallInput): CallResult {
  if (result.kind === "failed" || question.schema) return result;
  return { ...result, reply: result.reply.trimEnd().slice(-MAX_PROSE_LENGTH) };
}

function describe(event: Exclude<AgentEvent, { type: "usage" }>): string {
  switch (event.type) {
    case "text":
      return oneLine(event.text);
    case "tool-call":
      return oneLine(`${event.tool} ${event.detail}`);
    case "command-failed":
      return oneLine(`failed: ${event.command}`);
    case "skill-used":
      return "used the skill";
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
