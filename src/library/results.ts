import type { Standing } from "../checks/standing.ts";
import type { Status } from "../engine/events.ts";
import type { Spending } from "../engine/records/state.ts";
import type { Case } from "../judging/ledger.ts";

/** The object that `--json` prints. */
export interface Result {
  run: string;
  loop: string;
  objective: string;
  /** ISO time. */
  startedAt: string;
  workMs: number;
  status: Status;
  reason: string;
  hint?: string;
  /** The commands to type next. */
  next: string[];
  rounds: number;
  calls: number;
  /** None for a loop that makes no commits. */
  branch: string | null;
  /** The person's files as the run found them. */
  base: string | null;
  /** The best checkpoint, whatever the status. */
  commit: string | null;
  /** At `commit`. */
  checks: Standing | null;
  flaky: string[];
  usage: Spending;
}

export type Finding = Pick<
  Case,
  "id" | "critic" | "critics" | "title" | "severity" | "file" | "line" | "quote" | "fix" | "state"
>;

export interface GoalResult extends Result {
  tested: boolean;
}

export interface ReviewResult extends Result {
  findings: Finding[];
}

export interface VerifyResult extends ReviewResult {
  score: number | null;
  scores: number[];
}

export interface SkillResult extends Result {
  adopted: boolean;
  trials: number;
  candidates: {
    id: string;
    verdict: "proven" | "harmful" | "inconclusive" | "invalid";
    wins: number;
    losses: number;
  }[];
  passRate: { withSkill: number | null; withoutSkill: number | null };
}

export interface IterateResult extends Result {
  requirements: { id: string; title: string; done: boolean; score: number | null }[];
}

export interface ReflectResult extends Result {
  sessions: number;
  patterns: { id: string; kind: string; title: string; sessions: number; evidence: Evidence[] }[];
  corrections: { id: string; rule: string }[];
  lessons: { id: string; rule: string; recurrences: number }[];
}

interface Evidence {
  file: string;
  line: number;
  quote: string;
}
