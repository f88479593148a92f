import type { Usage } from "../agents/agent.ts";
import type { Status } from "../engine/events.ts";
import type { Case } from "../evidence/ledger.ts";

/** The object that `--json` prints. Only a field that is named here is a promise. */
export interface Result {
  run: string;
  loop: string;
  status: Status;
  reason: string;
  rounds: number;
  calls: number;
  /** None for a loop that makes no commits. */
  branch: string | null;
  /** The best checkpoint, whatever the status. */
  commit: string | null;
  usage: Pick<Usage, "inputTokens" | "outputTokens" | "costUsd">;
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
