import type { z } from "zod";
import type { CallResult, Failure, FailureKind } from "../../agents/agent.ts";
import { messageOf, PawlError } from "../../system/errors.ts";
import { fillTemplate } from "../../system/template.ts";
import { clip, oneLine } from "../../system/text.ts";
import type { Snapshot } from "../../workspace/history.ts";
import type { Work } from "../../workspace/worktree.ts";
import type { Prompt } from "../events.ts";
import { Halt } from "../halt.ts";
import type { Question, Scene } from "./agent-call.ts";
import { callTask } from "./call-task.ts";
import type { Caller } from "./caller.ts";
import repairBrief from "./repair.md";
import { blockedReason, jsonSchemaOf, readReply } from "./reply.ts";
import type { AnyRole, Role } from "./role.ts";
import { emptyTrail, type Trail } from "./trail.ts";
import type { Venue } from "./venue.ts";

/** The ways to call a role. Each tries until it has an answer, or ends the run. */
export interface Calls {
  /** Calls a read or scratch role on the files of `at`, or in an empty folder, for a reply that fits `schema`. */
  ask<Facts extends object, Value>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Scene,
    schema: z.ZodType<Value>,
  ): Promise<Value>;

  /** As `ask`, where no answer is an answer too: nothing, if the role crashes or gives no valid reply. */
  tryAsk<Facts extends object, Value>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Scene,
    schema: z.ZodType<Value>,
  ): Promise<Value | undefined>;

  /** As `tryAsk`, in a scratch venue. `found` is what the venue has read after the call that answered. */
  tryAskIn<Facts extends object, Value, Setting, Found>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    place: { at: Snapshot; venue: Venue<Setting, Found>; setting: Setting },
    schema: z.ZodType<Value>,
  ): Promise<{ value: Value; found: Found | null } | undefined>;

  /** Calls a write role on the files of `at`, and commits what it leaves. */
  build<Facts extends object>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    at: Snapshot,
    message: string,
  ): Promise<Delivery>;

  /** Calls a write role in a folder of its own, which `venue` sets up from `setting` and reads afterwards. */
  callIn<Facts extends object, Setting, Found>(
    key: string,
    role: Role<Facts>,
    facts: Facts,
    venue: Venue<Setting, Found>,
    setting: Setting,
  ): Promise<Found>;
}

/** What a write role did. */
export interface Delivery {
  /** The end of its reply. */
  reply: string;
  work: Work;
  /** Why it gave up, if it did. */
  blocked: string | undefined;
  /** Why it did not get to finish, if it did not. */
  cutShort: "timeout" | "budget" | undefined;
  trail: Trail;
  /** Read and written; 0 for an agent that counts none. */
  tokens: number;
  /** No call was made: the work is from before a restart, and the reply knows nothing of today's rules. */
  isReused?: boolean;
}

/** What came of one call of a read role. */
type Try<Value, Found> =
  | { kind: "valid"; value: Value; found: Found | null }
  | { kind: "invalid"; problem: string; isNew: boolean }
  | { kind: "failed"; failure: Failure; isNew: boolean };

/** Makes one call. */
type Put<Found> = (
  key: string,
  question: Question,
  failures: readonly Failure[],
) => Promise<{ result: CallResult; isNew: boolean; found?: Found | null }>;

/** The others, such as a lost login, would fail every later call as well. */
const FAILURES_OF_ONE_CALL: FailureKind[] = ["crash", "timeout", "context-too-long"];
const MAX_REPLY_TO_REPAIR = 4000;

export function callsThrough(
  caller: Caller,
  prompts: Record<string, Prompt>,
  warn: (key: string, text: string) => void,
): Calls {
  /** Asks again after each call that gives no valid reply, for as long as the caller takes more. */
  async function* tries<Value, Found>(
    key: string,
    role: AnyRole,
    facts: object,
    at: Scene,
    schema: z.ZodType<Value>,
    failures: readonly Failure[],
    put: Put<Found> = (place, question) => caller.call(place, role, callTask, { question }, failures),
  ): AsyncGenerator<Try<Value, Found>, never> {
    // Nothing type-checks a person's own loop file.
    if (typeof at !== "object" || typeof schema?.safeParse !== "function") {
      const hint = "Call it as in `run.ask(key, role, facts, run.origin.base, z.object({ … }))`.";
      throw new PawlError("usage", `Step ${key} needs the files to read, or null, and then a schema.`, hint);
    }
    const first = { ...questionFor(role, prompts, facts, at), schema: jsonSchemaOf(schema) };
    let question = first;
    for (let attempt = 1; ; attempt++) {
      const { result, isNew, found = null } = await put(`${key}/${attempt}`, question, failures);
      if (result.kind === "failed") {
        yield { kind: "failed", failure: result.failure, isNew };
        continue;
      }
      const reading = readReply(result.reply, schema);
      if (reading.valid) {
        yield { kind: "valid", value: reading.value, found };
        continue;
      }
      warn(`${key}/${attempt}/invalid`, `The ${role.name}'s reply was invalid. ${oneLine(reading.problem)}`);
      yield { kind: "invalid", problem: reading.problem, isNew };
      const repair = { reply: clip(result.reply, MAX_REPLY_TO_REPAIR), problem: reading.problem };
      question = { ...first, prompt: render({ instructions: first.prompt.trim(), brief: repairBrief }, repair) };
    }
  }

  async function tryTwice<Value, Found>(
    key: string,
    role: AnyRole,
    facts: object,
    at: Scene,
    schema: z.ZodType<Value>,
    put?: Put<Found>,
  ): Promise<{ value: Value; found: Found | null } | undefined> {
    const failures: Failure[] = [];
    const asking = tries(key, role, facts, at, schema, failures, put);
    // Those from before a resume count too, or a replay would ask on where the run had gone on without.
    for (let misses = 0; misses < 2; ) {
      const { value: tried } = await asking.next();
      if (tried.kind === "valid") return tried;
      if (tried.kind === "invalid" || FAILURES_OF_ONE_CALL.includes(tried.failure.kind)) misses++;
      else if (tried.isNew) caller.tolerate(role, failures, tried.failure);
    }
    warn(`${key}/unanswered`, `The ${role.name} gave no valid reply in two calls.`);
    return undefined;
  }

  return {
    async ask(key, role, facts, at, schema) {
      const failures: Failure[] = [];
      const asking = tries(key, role, facts, at, schema, failures);
      for (let invalidReplies = 0; ; ) {
        const { value: tried } = await asking.next();
        if (tried.kind === "valid") return tried.value;
        if (!tried.isNew) continue;
        if (tried.kind === "failed") caller.tolerate(role, failures, tried.failure);
        else if (++invalidReplies > 1) {
          const reason = `The ${role.name} gave no valid reply, even when asked to repair it. ${oneLine(tried.problem)}`;
          throw new Halt({ status: "failed", reason, resumeWith: [] });
        }
      }
    },

    tryAsk: async (key, role, facts, at, schema) => (await tryTwice(key, role, facts, at, schema))?.value,

    tryAskIn: (key, role, facts, { at, venue, setting }, schema) =>
      tryTwice(key, role, facts, at, schema, (place, question, failures) =>
        caller.call(place, role, venue, { question, setting }, failures),
      ),

    async build(key, role, facts, at, message) {
      const question = { ...questionFor(role, prompts, facts, at), message };
      const failures: Failure[] = [];
      for (let attempt = 1; ; attempt++) {
        const output = await caller.call(`${key}/${attempt}`, role, callTask, { question }, failures);
        const { result, work, isNew, trail = emptyTrail() } = output;
        if (work) {
          const reply = result.kind === "answered" ? result.reply : "";
          const cutShort =
            result.kind === "answered" ? undefined : result.failure.kind === "budget" ? "budget" : "timeout";
          const tokens = result.usage.inputTokens + result.usage.outputTokens;
          return { reply, work, blocked: blockedReason(reply), cutShort, trail, tokens };
        }
        if (result.kind === "answered") throw new Error(`${role.name} is not a write role.`);
        if (isNew) caller.tolerate(role, failures, result.failure);
      }
    },

    async callIn(key, role, facts, venue, setting) {
      const question = questionFor(role, prompts, facts, null);
      const failures: Failure[] = [];
      for (let attempt = 1; ; attempt++) {
        const { result, found, isNew } = await caller.call(
          `${key}/${attempt}`,
          role,
          venue,
          { question, setting },
          failures,
        );
        if (found !== null) {
          if (isNew) caller.countLosses(role, result);
          return found;
        }
        if (result.kind === "answered") throw new Error(`${venue.name} made nothing of an answer.`);
        if (isNew) caller.tolerate(role, failures, result.failure);
      }
    },
  };
}

function questionFor(role: AnyRole, prompts: Record<string, Prompt>, facts: object, at: Scene): Question {
  const { name, access, needsShell, webSearch = false } = role;
  const prompt = prompts[name];
  if (!prompt) {
    const hint = "List it in `roles`, and start a new run.";
    throw new PawlError("usage", `The loop does not declare the role "${name}".`, hint);
  }
  try {
    const scene = at && "commit" in at ? { commit: at.commit, tree: at.tree } : at;
    const asked = { prompt: render(prompt, facts), schema: undefined, at: scene, message: "" };
    return { role: name, access, needsShell, webSearch, ...asked };
  } catch (error) {
    const hint = "A run keeps the brief that it began with. If the fault is there, correct it and start a new run.";
    throw new PawlError("usage", `The brief of the role "${name}" could not be filled in: ${messageOf(error)}`, hint);
  }
}

function render({ instructions, brief }: Prompt, facts: object): string {
  return `${instructions}\n\n${fillTemplate(brief, facts)}\n`.trimStart();
}
