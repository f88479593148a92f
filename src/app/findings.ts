import type { FollowUp } from "../judging/follow-up.ts";
import { afterRound, type Case, isReportedBy, type RawFinding } from "../judging/ledger.ts";
import { type Scoring, scorerRole } from "../judging/scorer.ts";
import type { AppUse } from "./tester.ts";

/** All that has been reported of one version. */
interface Reports {
  /** What pawl has seen for itself, such as an app that does not start. */
  faults?: RawFinding[];
  scoring: Pick<Scoring, "findings" | "fixed">;
  /** None if no tester has used it. */
  use: AppUse | undefined;
}

/**
 * The ledger once a version has been scored and perhaps used. Only a role that has looked at it can close its findings.
 * One that `needsWord` is fixed only if they say so, and not by a change to its text.
 */
export function afterScoring(
  earlier: FollowUp,
  { faults = [], scoring, use }: Reports,
  needsWord = (_: Case): boolean => false,
): Case[] {
  const scored = scoring.findings.map((found) => ({ ...found, critic: scorerRole.name }));
  const saidFixed = [...scoring.fixed, ...(use?.fixed ?? [])];
  const isConfirmed = earlier.confirmedBy(saidFixed);
  return afterRound(earlier.ledger, [...faults, ...(use?.findings ?? []), ...scored], (known) => {
    if (known.critic === "pawl") return true;
    if (!isReportedBy(scorerRole, known) && !use?.hasAnswered) return false;
    return needsWord(known) ? saidFixed.includes(known.id) : isConfirmed(known);
  });
}
