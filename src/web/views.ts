import type { AppSummary } from "../app/summary.ts";
import type { CheckStanding, Standing } from "../checks/standing.ts";
import type { Decision, Matter } from "../command/aftermath.ts";
import type { BuilderRecord, Measurement, NextCommand, Status, TestChange, TrialRecord } from "../engine/events.ts";
import type { Line } from "../engine/views/narration.ts";
import type { Case } from "../judging/ledger.ts";
import type { IterateFile } from "../loops/iterate/result.ts";
import type { Tally } from "../loops/iterate/tally.ts";
import type { RuleOverview } from "../loops/reflect/result.ts";
import type { SkillFile } from "../loops/skill/result.ts";
import type { VerifyScoresFile } from "../loops/verify/result.ts";
import type { ReproRun } from "../ratchet/finding.ts";

// What the server answers and the page draws. The two are built together, so none of it is a promise.

/** What the page is told before it asks for anything. */
export interface Preamble {
  project: string;
  /** In a file to share: its run, and the answer to each path that it holds. */
  shared?: { run: string; answers: Record<string, unknown> };
}

export interface RunRow {
  id: string;
  loop: string;
  objective: string;
  status: Status | "running" | "waiting" | "interrupted" | "damaged" | "unreadable";
  startedAt: string | null;
  rounds: number;
  time: string;
  cost: string;
  changes: "none" | "unapplied" | "applied" | "on a branch" | "discarded";
}

export interface RunView extends RunRow {
  /** Changes whenever the run has recorded or saved something. */
  revision: string;
  reason: string;
  details: string[];
  next: NextCommand[];
  /** Its address. */
  pullRequest: string | null;
  isDriven: boolean;
  takesNotes: boolean;
  unreadNotes: string[];
  maxRounds: number;
  calls: number;
  tokens: number;
  /** Of the checkpoint. None without checks. */
  standing: Standing | null;
  checks: CheckView[];
  tests: Point[];
  scores: Point[];
  /** For each, its readings by round. */
  metrics: Measurement[][];
  target: number | null;
  roles: RoleShare[];
  /** Whether the cost of every finished call is known. */
  isPriced: boolean;
  pages: number;
  findings: number | null;
  rulings: { word: RulingView["word"]; count: number }[];
  trials: number;
  hasBuilders: boolean;
  app: AppView | null;
  rubric: RubricView | null;
  skill: SkillFile | null;
  iterate: IterateFile | null;
  requirements: Tally | null;
  /** The step of the workflow that the run puts to the proof. */
  proving: string | null;
  /** The result of a loop that has no page of its own, as JSON. */
  result: string | null;
}

export interface RubricView {
  criteria: VerifyScoresFile["rubric"];
  versions: VerifyScoresFile["rounds"];
  /** The round whose version is the result. */
  best: number | null;
}

export interface CheckView extends Omit<CheckStanding, "log"> {
  /** The id of all that it printed. */
  output: string | undefined;
}

export interface OutputView {
  command: string;
  text: string;
  pages: number;
}

export interface Screenshot {
  id: string;
  name: string;
}

export interface ScreenshotView {
  /** With the picture in it. */
  url: string;
}

export interface AppView extends Omit<NonNullable<AppSummary>, "screenshots"> {
  sentence: string;
  screenshots: Screenshot[];
}

/** An edit to a protected file, and what became of it. */
export interface RulingView extends TestChange {
  word: "allowed" | "refused" | "put back" | "held";
  round: number;
  label: string | null;
  /** The whole attempt was. */
  isRolledBack: boolean;
  /** The name of the edit's diff. */
  diff: string;
}

export interface TrialRow extends Pick<TrialRecord, "eval" | "arm"> {
  result: "passed" | "partly" | "failed" | "broken";
  note: string;
  /** The number of the call that played it. */
  call?: number;
}

/** A draft is `built` until it joins the result, or until its requirement is found to have fallen short. */
export type RoundVerdict = "unchanged" | "rolled-back" | "built" | "fell-short" | "kept";

export interface Point {
  round: number;
  value: number;
  /** The most that the value could be. */
  of: number;
  isRolledBack: boolean;
}

interface RoleShare {
  role: string;
  calls: number;
  tokens: number;
  time: string;
  cost: string;
  /** Of the run's cost, or of its calls' time where some cost is unknown. */
  share: number;
}

/** A round, or what came before the first. */
export interface RoundView {
  number: number;
  verdict: RoundVerdict | TrialRow["result"] | null;
  time: string;
  cost: string | null;
  items: ItemView[];
}

export type ItemView = LinesView | { kind: "call"; call: CallRow };

export interface BuilderView
  extends Pick<BuilderRecord, "round" | "name" | "agent" | "way" | "fate" | "reason" | "ref" | "diffLines"> {
  standing: string;
  checks: CheckView[];
  tokens: number;
  cost: string;
  calls: CallRow[];
  diff: string | null;
}

/** What an entry says, with what shows it. Each `diff` is the name of one. */
export interface LinesView {
  kind: "lines";
  lines: (Line & { diff?: string })[];
  diff?: string;
  checks?: CheckView[];
  screenshots?: Screenshot[];
  /** It tells what became of them. */
  buildersOfRound?: number;
}

export interface CallRow {
  /** Its place among the run's calls, from 1. A key can recur after a resume. */
  number: number;
  key: string;
  role: string;
  /** Whose it is, where several are at work. */
  label?: string;
  /** One that pawl no longer needed is `ended`. */
  status: "running" | "answered" | "failed" | "interrupted" | "ended";
  time: string;
  trial?: TrialRow;
}

export interface CallView extends CallRow {
  agent: string;
  tokens: number;
  cost: string;
  failure: string | null;
  /** What a write role left, before any tampering was undone. */
  commit: string | null;
  marks: TrialRecord["marks"];
  /** A resume has made the call again, and its files are the later call's. */
  isSuperseded: boolean;
  prompt: string;
  stderr: string;
  transcript: Transcript;
}

export interface Transcript {
  turns: TranscriptTurn[];
  /** The line at which the next page starts, if there is one. */
  next: number | null;
}

export type TranscriptTurn =
  { kind: "text" | "output" | "error"; text: string } | { kind: "tool"; tool: string; text: string };

export interface DiffView {
  patch: string;
  omissions: string[];
}

export interface SavedFinding extends Omit<Case, "isVerified" | "critic" | "state"> {
  state: Case["state"] | "superseded";
}

export interface FindingView extends Omit<SavedFinding, "reproRuns" | "screenshots"> {
  /** What has come of its repro, in a sentence. */
  reproStatus: string;
  /** The one when it was reported, and the latest. A `log` is the id of an output. */
  reproRuns: ReproRun[];
  screenshots: Screenshot[];
  /** The lines around the quote, in the newest version that holds it. */
  context: { commit: string; lines: QuotedLine[] } | null;
  /** The name of the diff that fixed it. */
  diff: string | null;
}

export interface QuotedLine {
  number: number;
  /** Every second one is quoted. */
  parts: string[];
}

export interface MatterView extends Omit<Matter, "decisions"> {
  offers: OfferView[];
}

export interface OfferView extends Omit<Decision, "command" | "words" | "version"> {
  id: string;
  /** Only to be read. */
  commandLine: string;
}

export interface ActionOutcome {
  isDone: boolean;
  /** All that pawl printed. */
  message: string;
}

export interface MemoryView {
  lessons: RuleView[];
  corrections: RuleView[];
  held: RuleView[];
}

export interface RuleView extends Partial<Omit<RuleOverview, "before" | "after">> {
  id: string;
  rule: string;
  /** The rates, in words. */
  before?: string;
  after?: string;
  /** The pattern that it is against. */
  title: string;
  matter: MatterView;
  evidence: { file: string; line: number; quote: string }[];
  /** Dates are local, as `2031-12-24`. */
  adoptedOn: string | null;
  /** Where on the scale of `days` it was adopted and reworded: 2.5 is after half of the third day's sessions. */
  marks: { adopted: number | null; reworded: number | null };
  days: { date: string; sessions: number; hits: number }[];
}
