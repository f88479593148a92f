import pLimit, { type LimitFunction } from "p-limit";
import type { z } from "zod";
import type { CallResult, Failure, FailureKind } from "../../agents/agent.ts";
import { clip, oneLine } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/history.ts";
import type { Work } from "../../workspace/worktree.ts";
import type { CallFailure } from "../events.ts";
import { Halt } from "../halt.ts";
import type { Recorder } from "../recorder.ts";
import type { Steps } from "../steps.ts";
import type { Task } from "../task.ts";
import type { CallInput, Question, Scene } from "./agent-call.ts";
import { callTask } from "./call-task.ts";
import { playersOf } from "./casting.ts";
import repairBrief from "./repair.md";
import { jsonSchemaOf, readReply } from "./reply.ts";
import { type AnyRole, type Role, render, renderFor } from "./role.ts";
import { Roster } from "./roster.ts";
import { emptyTrail, type Trail } from "./trail.ts";
import type { Venue } from "./venue.ts";

/** What a write role did. */
export interface Delivery {
  /** The end of its reply. */
  reply: string;
  work: Work;
  /** Why it did not get to finish, if it did not. */
  cutShort: "timeout" | "budget" | undefined;
  trail: Trail;
  /** Read and written; 0 for an agent that counts none. */
  tokens: number;
}

/** How often one call may fail in each way before the run does. */
const TOLERANCE: Record<FailureKind, number> = {
  setup: 1,
  login: 1,
  budget: 1,
  timeout: 2,
  "context-too-long": 2,
  crash: 3,
  overload: 10,
  "usage-limit": 100,
};

/** Too many for an agent that is merely down half the time. */
const MAX_LOSSES_IN_A_ROW = 16;

/** Gets a role's answer: chooses the agent, waits out limits, retries outages and repairs invalid replies. */
export class Caller {
  private readonly roster: Roster;
  /** A call that waits for a slot meets the limits as they are when it gets one. */
  private readonly slot: LimitFunction;
  private lossesInARow = 0;
  /** Once an agent is known to be down, the calls that wait for a slot are not made. */
  private outage: Halt | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly steps: Steps,
    private readonly signal: AbortSignal,
  ) {
    this.roster = new Roster(recorder, signal);
    this.slot = pLimit(recorder.state.limits.concurrency);
  }

  async build<Facts extends object>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Snapshot,
    message: string,
  ): Promise<Delivery> {
    const question = { ...this.question(role, facts, at), message };
    const failures: Failure[] = [];
    for (let attempt = 1; ; attempt++) {
      const output = await this.call(`${key}/${attempt}`, role, callTask, { question });
      const { result, work, isNew, trail = emptyTrail() } = output;
      const effort = { trail, tokens: result.usage.inputTokens + result.usage.outputTokens };
      if (work && result.kind === "answered") return { reply: result.reply, work, ...effort, cutShort: undefined };
      if (result.kind !== "failed") throw new Error(`${role.name} is not a write role.`);
      if (work)
        return { reply: "", work, ...effort, cutShort: result.failure.kind === "budget" ? "budget" : "timeout" };
      if (isNew) this.tolerate(role, failures, result.failure);
    }
  }

  async ask<Facts extends object, Value>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Scene,
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    const first = { ...this.question(role, facts, at), schema: jsonSchemaOf(schema) };
    const failures: Failure[] = [];
    let question = first;
    let invalidReplies = 0;
    for (let attempt = 1; ; attempt++) {
      const { result, isNew } = await this.call(`${key}/${attempt}`, role, callTask, { question });
      if (result.kind === "failed") {
        if (isNew) this.tolerate(role, failures, result.failure);
        continue;
      }
      const reading = readReply(result.reply, schema);
      if (reading.valid) return reading.value;
      if (isNew && ++invalidReplies > 1) {
        const reason = `The ${role.name} gave no valid reply, even when asked to repair it. ${oneLine(reading.problem)}`;
        throw new Halt({ status: "failed", reason, resumeWith: [] });
      }
      const repair = { reply: clip(result.reply, 4000), problem: reading.problem };
      question = { ...first, prompt: render({ instructions: first.prompt.trim(), brief: repairBrief }, repair) };
    }
  }

  async callIn<Facts extends object, Setting, Found>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    venue: Venue<Setting, Found>,
    setting: Setting,
  ): Promise<Found> {
    const question = this.question(role, facts, null);
    const failures: Failure[] = [];
    for (let attempt = 1; ; attempt++) {
      const { result, found, isNew } = await this.call(`${key}/${attempt}`, role, venue, { question, setting });
      if (found !== null) {
        if (isNew) this.countLosses(role, result);
        return found;
      }
      if (result.kind !== "failed") throw new Error(`${venue.name} made nothing of an answer.`);
      if (isNew) this.tolerate(role, failures, result.failure);
    }
  }

  private question<Facts extends object>(role: Role<Facts>, facts: Facts, at: Scene): Question {
    const prompt = this.recorder.state.charter.prompts[role.name];
    if (!prompt) throw new Error(`The loop does not declare the role "${role.name}".`);
    const { name, access, webSearch = false } = role;
    return {
      role: name,
      access,
      prompt: renderFor(name, prompt, facts),
      schema: undefined,
      webSearch,
      at: at && "commit" in at ? { commit: at.commit, tree: at.tree } : at,
      message: "",
    };
  }

  /** A failure from before a resume is not held against the agent: the person may have mended its cause. */
  private async call<Asked extends { question: Question }, Output extends { result: CallResult }>(
    key: string,
    role: AnyRole,
    task: Task<Asked & Omit<CallInput, "question">, Output>,
    asked: Asked,
  ): Promise<Output & { isNew: boolean }> {
    const { recorder, steps, roster } = this;
    if (steps.hasFinished(key)) {
      const nobody = { player: { agent: "", model: undefined }, maxCostUsd: undefined };
      return { ...(await steps.take(key, task, { ...asked, ...nobody })), isNew: false };
    }
    return this.slot(async () => {
      if (this.outage) throw this.outage;
      recorder.budget.admitCall();
      const player = await roster.next(playersOf(recorder.state.charter.config, role, recorder.records.project.home));
      const call = { key, role: role.name, agent: player.agent };
      recorder.record({ type: "call-started", ...call, model: player.model });
      const input = { ...asked, player, maxCostUsd: recorder.budget.remainingCostUsd };
      const output = await steps.take(key, task, input, ({ result }) => {
        const { usage, withoutWebSearch } = result;
        recorder.record({ type: "call-finished", ...call, usage, withoutWebSearch, failure: this.failureOf(result) });
      });
      roster.note(player.agent, output.result);
      return { ...output, isNew: true };
    });
  }

  private failureOf(result: CallResult): CallFailure | undefined {
    if (result.kind === "answered") return undefined;
    if (this.signal.aborted) return { kind: "interrupted", message: "" };
    return { kind: result.failure.kind, message: oneLine(result.failure.message, 500) };
  }

  /** A venue may write a failed call off, but an agent that stays down must not use up the whole run that way. */
  private countLosses(role: AnyRole, result: CallResult): void {
    this.lossesInARow = result.kind === "failed" ? this.lossesInARow + 1 : 0;
    if (result.kind === "answered" || this.lossesInARow < MAX_LOSSES_IN_A_ROW) return;
    const { kind, message, hint } = result.failure;
    const reason = `${MAX_LOSSES_IN_A_ROW} calls of the ${role.name} failed in a row (${kind}): ${oneLine(message, 500)}`;
    this.outage = new Halt({ status: "failed", reason, hint, resumeWith: [] });
    throw this.outage;
  }

  private tolerate(role: AnyRole, earlier: Failure[], failure: Failure): void {
    if (failure.kind === "budget") throw this.recorder.budget.outOfMoney();
    earlier.push(failure);
    const times = earlier.filter(({ kind }) => kind === failure.kind).length;
    if (times < TOLERANCE[failure.kind]) return;
    const reason = `The ${role.name}'s call failed${times > 1 ? ` ${times} times` : ""} (${failure.kind}): ${oneLine(failure.message, 500)}`;
    const halt = new Halt({ status: "failed", reason, hint: failure.hint, resumeWith: [] });
    if (role.isMeasured) this.outage = halt;
    throw halt;
  }
}
