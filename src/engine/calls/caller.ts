import pLimit, { type LimitFunction } from "p-limit";
import type { CallResult, Failure, FailureKind } from "../../agents/agent.ts";
import { UNKNOWN_USAGE } from "../../agents/usage.ts";
import { count, oneLine } from "../../system/text.ts";
import type { CallFailure } from "../events.ts";
import { Halt } from "../halt.ts";
import type { Recorder } from "../records/recorder.ts";
import { EarlierReplies } from "../restart/earlier-replies.ts";
import { inputHashOf, type Steps } from "../steps.ts";
import type { Task } from "../task.ts";
import type { CallInput, Question } from "./agent-call.ts";
import type { CallHistory, CallOutput } from "./call-task.ts";
import { playersOf } from "./casting.ts";
import { CostShares } from "./cost-shares.ts";
import { FallbackQueue } from "./fallback-queue.ts";
import type { AnyRole } from "./role.ts";
import { keepUnfinishedTask, unfinishedBefore } from "./unfinished.ts";

/** How often one call may fail in each way before the run does. */
const TOLERANCE: Record<FailureKind, number> = {
  setup: 1,
  login: 1,
  // The first time, it may have had only its share.
  budget: 2,
  timeout: 2,
  "context-too-long": 2,
  crash: 3,
  overload: 10,
  "usage-limit": 100,
};

/** Too many for an agent that is merely down half the time. */
const MAX_LOSSES_IN_A_ROW = 16;

const INTERRUPTED: CallFailure = { kind: "interrupted", message: "" };

/** One that takes what the loop has asked, with what the engine adds to that. */
type CallingTask<Asked, Output> = Task<Asked & Omit<CallInput, "question"> & CallHistory, Output>;

/** Makes single calls: chooses the agent, waits out its limits, and decides when a failure is one too many. */
export class Caller {
  private readonly fallbacks: FallbackQueue;
  /** A call that waits for a slot meets the limits as they are when it gets one. */
  private readonly slot: LimitFunction;
  private readonly money: CostShares;
  private readonly earlierReplies: EarlierReplies;
  private readonly peers: string[];
  private lossesInARow = 0;
  private hasToldOfTokens = false;
  /** What calls have shown of agents, whatever their settings had suggested. */
  private readonly withoutSmallModel = new Set<string>();
  private readonly charged = new Set<string>();
  /** Once an agent is known to be down, the calls that wait for a slot are not made. */
  private outage: Halt | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly steps: Steps,
    private readonly signal: AbortSignal,
    { hasStaggeredCalls = false, roles }: { hasStaggeredCalls?: boolean; roles(input: never): AnyRole[] },
  ) {
    // The journal holds the input that this loop was started with.
    this.peers = roles(recorder.state.manifest.input as never).flatMap(({ agent }) => agent ?? []);
    this.money = new CostShares(recorder.budget, recorder.state.limits.concurrency, hasStaggeredCalls);
    this.earlierReplies = new EarlierReplies(recorder.entries);
    this.fallbacks = new FallbackQueue(recorder);
    this.slot = pLimit(recorder.state.limits.concurrency);
  }

  /** A failure from before a resume is not held against the agent: the person may have mended its cause. */
  async call<Asked extends { question: Question }, Output extends Pick<CallOutput, "result" | "salvaged">>(
    key: string,
    role: AnyRole,
    task: CallingTask<Asked, Output>,
    asked: Asked,
    earlier: readonly Failure[],
  ): Promise<Output & { isNew: boolean }> {
    const { recorder, steps, fallbacks, money } = this;
    const uncast = { ...asked, player: { agent: "", model: undefined }, maxCostUsd: undefined };
    if (steps.replay.has(key)) return { ...(await steps.take(key, task, uncast)), isNew: false };
    const strand = steps.strands.of(key);
    const signal = steps.strands.signalOf(key);
    await steps.replayed(signal);
    const inputHash = inputHashOf(task, uncast);
    // The hash covers the task's name, so this is that task's own output.
    const reply = this.earlierReplies.take(inputHash) as Output | undefined;
    if (reply) {
      steps.adopt(key, task, inputHash, reply);
      return { ...reply, isNew: false };
    }
    const { config, unpriced } = recorder.state.manifest;
    return this.slot(async () => {
      this.admit(signal);
      const players = playersOf(config, role, recorder.records.project.home, this.peers);
      const chosen = await fallbacks.next(players, signal, () => strand?.onWait?.(true));
      strand?.onWait?.(false);
      const player = (this.withoutSmallModel.has(chosen.agent) && chosen.usual) || chosen;
      const make = (maxCostUsd: number | undefined): Promise<Output & { isNew: boolean }> =>
        this.make(key, role, task, { ...asked, player, maxCostUsd }, earlier);
      if (unpriced.includes(player.agent)) return make(undefined);
      const needsAll = earlier.some(({ kind }) => kind === "budget");
      return money.spend(make, { needsAll, strands: steps.strands.size });
    });
  }

  /** Makes the call with the agent and the money that it has been given, and journals its start and its end. */
  private async make<Asked extends { question: Question }, Output extends Pick<CallOutput, "result" | "salvaged">>(
    key: string,
    role: AnyRole,
    task: CallingTask<Asked, Output>,
    cast: Asked & Pick<CallInput, "player" | "maxCostUsd">,
    earlier: readonly Failure[],
  ): Promise<Output & { isNew: boolean }> {
    const { recorder, steps, fallbacks } = this;
    const { player } = cast;
    const label = steps.strands.of(key)?.label;
    const signal = steps.strands.signalOf(key);
    // It may have waited for its agent or its share.
    this.admit(signal);
    const call = { key, role: role.name, agent: player.agent };
    recorder.record({ type: "call-started", ...call, model: player.model, label });
    const sparesSubscription = recorder.state.limits.sparesSubscriptions && !this.charged.has(player.agent);
    const wasOverloaded = earlier.some(({ kind }) => kind === "overload");
    const tokensLeft = recorder.budget.remainingTokens;
    const input = { ...cast, tokensLeft, sparesSubscription, wasOverloaded };
    // The step is known by what the loop asked, since a resume may know other secrets.
    const known = { ...task, identity: () => task.identity?.(input) ?? input };
    const unfinished = cast.question.access === "write" ? unfinishedBefore(key, recorder.entries) : [];
    const sent = { ...input, question: this.masked(cast.question, role), key, unfinished };
    const isCalledOff = (): boolean => signal.aborted && !this.signal.aborted;
    const taking = steps.take(key, known, sent, ({ result, salvaged }) => {
      const { usage, withoutWebSearch, withoutSmallModel } = result;
      const failure = failureOf(result, signal);
      const ending = { failure, ...(failure && isCalledOff() && { isCalledOff: true }) };
      const news = { usage, withoutWebSearch, withoutSmallModel, ...ending };
      recorder.record({ type: "call-finished", ...call, ...news });
      if (withoutSmallModel) this.withoutSmallModel.add(player.agent);
      if (usage.costUsd && !usage.onSubscription) this.charged.add(player.agent);
      // Then no further step runs, and only a call that was made here gives any output.
      if (salvaged && signal.aborted) recorder.record({ type: "work-salvaged", key, ...salvaged });
    });
    const output = await taking.catch((error: unknown) => {
      // One that is taken from a worker gives no output.
      if (isCalledOff() && recorder.state.openCalls.has(key))
        recorder.record({
          type: "call-finished",
          ...call,
          usage: UNKNOWN_USAGE,
          failure: INTERRUPTED,
          isCalledOff: true,
        });
      throw error;
    });
    if (output.salvaged) {
      // A worker's ref lies in its own repository.
      const kept = await steps.execute(`${key}/salvage`, keepUnfinishedTask, output.salvaged.commit);
      recorder.record({ type: "work-salvaged", key, ...kept });
    }
    fallbacks.note(player.agent, output.result);
    this.tellOfUnknownCost(player.agent, output.result);
    return { ...output, isNew: true };
  }

  /** A venue may write a failed call off, but an agent that stays down must not use up the whole run that way. */
  countLosses(role: AnyRole, result: CallResult): void {
    this.lossesInARow = result.kind === "failed" ? this.lossesInARow + 1 : 0;
    if (result.kind === "answered" || this.lossesInARow < MAX_LOSSES_IN_A_ROW) return;
    const { kind, message, hint } = result.failure;
    const reason = `${MAX_LOSSES_IN_A_ROW} calls of the ${role.name} failed in a row (${kind}): ${oneLine(message, 500)}`;
    this.outage = new Halt({ status: "failed", reason, hint, resumeWith: [] });
    throw this.outage;
  }

  /** Ends the run once a call has failed in one way too often. `earlier` is that call's own list. */
  tolerate(role: AnyRole, earlier: Failure[], failure: Failure): void {
    earlier.push(failure);
    const times = earlier.filter(({ kind }) => kind === failure.kind).length;
    if (times < TOLERANCE[failure.kind]) return;
    if (failure.kind === "budget") throw this.recorder.budget.outOfMoney();
    const reason = `The ${role.name}'s call failed${times > 1 ? ` ${times} times` : ""} (${failure.kind}): ${oneLine(failure.message, 500)}`;
    const halt = new Halt({ status: "failed", reason, hint: failure.hint, resumeWith: [] });
    if (role.isMeasured) this.outage = halt;
    throw halt;
  }

  /** A person who types a token means it for whoever does the work, which would otherwise write the mask into files. */
  private masked(question: Question, role: AnyRole): Question {
    const { secrets, typed } = this.recorder;
    const spared = question.access === "write" ? typed : "";
    // A trial's prompt is an eval's, where a token is part of the exercise.
    const prompt = role.isMeasured ? secrets.maskKnown(question.prompt) : secrets.mask(question.prompt, spared);
    return { ...question, prompt, message: secrets.mask(question.message) };
  }

  /** For an agent that was expected to report its cost, so that the start named no limit on tokens. */
  private tellOfUnknownCost(agent: string, { kind, usage }: CallResult): void {
    const { limits, manifest } = this.recorder.state;
    if (kind === "failed" || usage.costUsd !== null || usage.onSubscription || usage.inputTokens === 0) return;
    if (this.hasToldOfTokens || manifest.unpriced.length > 0 || !limits.maxUnpricedTokens) return;
    this.hasToldOfTokens = true;
    const limit = count(limits.maxUnpricedTokens, "token");
    this.recorder.warn(`Agent ${agent} has no price for its model, so the run stops at ${limit} of unknown cost.`);
  }

  private admit(signal: AbortSignal): void {
    signal.throwIfAborted();
    if (this.outage) throw this.outage;
    this.recorder.budget.admitCall();
  }
}

function failureOf(result: CallResult, signal: AbortSignal): CallFailure | undefined {
  if (result.kind === "answered") return undefined;
  return signal.aborted ? INTERRUPTED : { kind: result.failure.kind, message: oneLine(result.failure.message, 500) };
}
