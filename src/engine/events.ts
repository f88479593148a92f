import type { FailureKind, Usage } from "../agents/agent.ts";
import type { Check } from "../checks/check.ts";
import type { Tampering } from "../checks/guard/guard.ts";
import type { Standing } from "../checks/standing.ts";
import type { Config } from "../config/schema.ts";
import type { PawlBuild } from "../system/build.ts";
import type { Denial } from "../system/sandbox/denials.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Footing } from "../workspace/pull-request.ts";
import type { Origin } from "../workspace/workspace.ts";

export interface Limits {
  maxRounds: number;
  maxCost: number | null;
  /** `maxCost` counts only what is charged, as the default does. */
  sparesSubscriptions?: boolean;
  maxTokens: number | null;
  /** The default for calls whose cost is unknown, in tokens weighed by their price. */
  maxUnpricedTokens?: number;
  /** Milliseconds of work: waiting for a usage limit, and the time between a stop and a resume, are free. */
  maxTime: number;
  /** Milliseconds for one call or check. */
  timeout: number;
  concurrency: number;
}

export type Status = "done" | "exhausted" | "stalled" | "blocked" | "failed" | "stopped";

/** How a run ends. */
export interface Outcome {
  status: Status;
  reason: string;
  /** What the person can do about it. */
  hint?: string;
  /** The flags with which `pawl resume` would get further. */
  resumeWith?: string[];
  /** A resume would get no further. */
  isFinal?: boolean;
  /** What to type next, besides what follows from the status. */
  next?: NextCommand[];
}

/** An outcome, with the loop's own part of the result. */
export interface Ending extends Outcome {
  fields: Record<string, unknown>;
  highlights?: string[];
}

export interface NextCommand {
  command: string;
  purpose: string;
}

/** All that a run goes by. It is copied into the journal, so that nothing edited later can change the rules. */
export interface RunManifest {
  run: string;
  loop: string;
  objective: string;
  /** The loop's own options. */
  input: unknown;
  config: Config;
  limits: Limits;
  /** The agents whose cost is unknown, so that no limit on cost holds them. */
  unpriced: string[];
  /** By role. */
  prompts: Record<string, Prompt>;
  lessons: string;
  /** None for a loop that needs no workspace. */
  origin: Origin | null;
  /** Version 0.1.0 had none. */
  sandbox?: SandboxNote | null;
  /** The pawl that started it. Version 0.1.0 did not say. */
  pawl?: PawlBuild;
  /** Then the objective quotes a stranger. */
  issue?: IssueNote;
  /** A pull request is opened on this once the run is done. */
  pr?: Footing;
}

/** The issue that a run works on. */
export interface IssueNote {
  number: number;
  url: string;
  /** With secrets masked, which the journal does for no part of this. */
  title: string;
  /** As a pull request names it, such as `#12`. */
  reference: string;
  /** A hash of what was asked, by which a later command knows the run for its own. */
  job: string;
}

/** What has come of the try to open a run's pull request. */
export interface Offer {
  /** `done` with no `url` where the run has changed nothing. */
  status: "done" | "blocked" | "failed" | "stopped";
  url: string | null;
  reason: string;
}

/** How a run is confined, for the person. */
export interface SandboxNote {
  mechanism: string;
  /** The names of the secret variables that nothing is given, and of those that only agents are. */
  withheld: string[];
  forAgentsOnly: string[];
}

/** What a run goes by from a resume on, in place of its manifest's. */
export interface Amendment {
  config: Config;
  input: unknown;
  /** For the person, a line each. */
  changes: string[];
}

/** The keys of the config that are always taken afresh, since a denial tells the person to edit them. */
export type SandboxConfig = Pick<Config, "sandbox" | "writable" | "readable" | "passEnv">;

/** Where a loop starts from once its journal no longer fits its code. */
export interface Restart {
  /** 1 for the run's first. */
  number: number;
  /** The best so far. None for a loop that needs no workspace. */
  checkpoint: Snapshot | null;
  /** The round to go on with: the one that was under way, or the next if that is over. */
  firstRound: number;
  /** The run had ended `blocked` or `stalled`, so what the person has said comes before anything else. */
  awaitedPerson: boolean;
}

export interface RestartRecord extends Restart {
  pawl: PawlBuild;
  /** For the person. */
  cause: string;
  /** How many had begun, and the last in which a write role finished. */
  rounds: number;
  paidRound: number;
  builds: EarlierBuild[];
  /** Whether a read role's earlier reply still answers the very same question. */
  keepsReplies?: boolean;
  /** In place of the manifest's. */
  prompts: Record<string, Prompt>;
}

/** A write role's work from before a restart. */
export interface EarlierBuild {
  role: string;
  /** Of the strand that made it. */
  label?: string;
  /** The first line of its commit's message, which names the job. */
  subject: string;
  commit: string;
  reply: string;
  round: number;
}

/** What a write role had done when its call crashed or was interrupted. */
export interface UnfinishedWork {
  ref: string;
  commit: string;
}

export interface Prompt {
  /** Plain text, which a project may replace. */
  instructions: string;
  /** A template for the facts of one call. */
  brief: string;
}

/** What the person has said since the run began. */
export interface Steering {
  notes: string[];
  unprotect: string[];
}

/** What a loop tells the views. The engine records each once, however often the run is replayed. */
export type Report =
  | { type: "round-started"; round: number }
  | { type: "baseline"; standing: Standing }
  | {
      type: "attempt";
      /** Whose it is, where several are under way at once. */
      label?: string;
      /** Then one that is kept is not yet part of the result. */
      isDraft?: boolean;
      verdict: "kept" | "unchanged" | "rolled-back";
      commit: string;
      /** Where an attempt that was rolled back is kept. */
      ref?: string;
      /** Of the attempt itself. */
      standing: Standing;
      broke: string[];
      undone: Tampering[];
      /** Put back likewise, by no fault of the builder, who has asked for the person's leave. */
      held?: Tampering[];
      rulings?: Ruling[];
      flaky: string[];
    }
  | { type: "checkpoint"; commit: string; standing: Standing; checkedBy?: CheckRules; testChanges?: TestChange[] }
  /** A later one for the same round replaces it. */
  | { type: "builders"; round: number; builders: BuilderRecord[] }
  | { type: "judged"; done: boolean; missing: string[] }
  | { type: "scored"; label?: string; commit: string; score: number }
  | ({ type: "measured" } & Measurement)
  | ({ type: "trial" } & TrialRecord)
  | {
      type: "notice";
      level: NoticeLevel;
      text: string;
      /** That show what it says, from the run's folder. */
      screenshots?: string[];
    };

/** One eval, run once, in one arm. Its calls are those below its key. */
export interface TrialRecord {
  eval: { id: string; name: string };
  arm: string;
  /** The share of its marks that passed. None for one that broke. */
  score: number | null;
  /** Why it broke. */
  fault?: string;
  marks: { text: string; passed: boolean; evidence: string }[];
}

/** A number that a loop moves, as one round's work had it. Round 0 is the start. */
export interface Measurement {
  round: number;
  name: string;
  unit: string;
  direction: "minimize" | "maximize";
  target: number | null;
  /** None where the work had no value, which is not zero. */
  value: number | null;
  isKept: boolean;
  /** What was tried, and what came of it. */
  label: string;
}

/** What became of one of the builders that took a round side by side. */
export interface BuilderRecord {
  round: number;
  /** The `label` of its entries. */
  name: string;
  /** None if it was never called. */
  agent: string | null;
  /** What it was told to try. */
  way: string;
  /** `kept` is the best of a round in which none was verified. pawl has `ended` one that it no longer needed. */
  fate: "won" | "kept" | "lost" | "ended" | "failed";
  reason: string;
  commit: string | null;
  /** Where its work stays, unless that is on the run's branch. */
  ref: string | null;
  /** These two are there once its work has been checked. */
  checks: Standing | null;
  diffLines: number | null;
  /** Of its own calls, without those that ruled on its work. */
  usage: Spending;
}

export interface Spending extends Usage {
  /** The cost of those calls whose cost is known: a lower bound when `costUsd` is unknown. */
  knownCostUsd: number;
  /** The part of that which a subscription covered. */
  subscriptionCostUsd?: number;
}

/** What the referee was asked of one file, and its answer. */
export interface Ruling extends TestChange {
  action: "allow" | "refuse";
}

/** A change to an existing test or to how the checks run. */
export interface TestChange {
  file: string;
  /** Completes "<file> …". */
  what: string;
  reason: string;
}

/** What a standing was found by. A run may set its checks up as it goes. */
export interface CheckRules {
  checks: Check[];
  allowFailing: string[];
  /** What the checks' commands go on to run. */
  reachedCommands: string[];
}

export type NoticeLevel = "heading" | "info" | "good" | "bad" | "warning";

export interface CallFailure {
  kind: FailureKind | "interrupted";
  message: string;
}

export type JournalEvent =
  | ({ type: "run-started"; version: number } & RunManifest)
  | { type: "run-resumed"; limits: Limits; unpriced: string[]; sandbox?: SandboxNote | null }
  | ({ type: "run-amended" } & Amendment)
  | ({ type: "denied" } & Denial)
  | ({ type: "run-restarted" } & RestartRecord)
  | { type: "step-finished"; key: string; task: string; inputHash: string; output: unknown }
  | { type: "call-started"; key: string; role: string; agent: string; model?: string; label?: string }
  | {
      type: "call-finished";
      key: string;
      role: string;
      agent: string;
      usage: Usage;
      failure?: CallFailure;
      /** It was interrupted for good, so no later call takes its place. */
      isCalledOff?: boolean;
      withoutWebSearch?: boolean;
      withoutSmallModel?: boolean;
    }
  /** A worker was lost with this call, and another has made it again. */
  | { type: "call-lost"; key: string }
  | ({ type: "work-salvaged"; key: string } & UnfinishedWork)
  | { type: "waiting"; agent: string; until: number; reason: string }
  /** No step can run, for want of a worker or of the server. With no reason, that is over. */
  | { type: "held-up"; reason: string | null }
  | ({ type: "steered"; key: string; files: string[] } & Steering)
  | (Report & { key: string })
  | ({ type: "run-finished" } & Ending)
  | ({ type: "pull-request" } & Offer)
  | { type: "run-applied"; commit: string; branch?: string }
  /** With what had been applied, and put on a branch, before. */
  | { type: "apply-undone"; applied?: string; branched?: string }
  /** A later run, which began with this one's work, has been applied or taken back. That leaves this one so. */
  | { type: "applied-along"; by: string; applied?: string; branched?: string };

/** An event as the journal holds it. */
export type Entry = JournalEvent & {
  /** ISO time. */
  at: string;
  /** How long the run had worked by then. */
  workMs: number;
  /** Where secrets in it are masked: the entry as it was, encrypted. */
  original?: string;
};

/** What is going on this moment. Shown live, never recorded. */
export interface Activity {
  key: string;
  /** None once the step is over. */
  text: string | undefined;
  usage?: Usage;
}
