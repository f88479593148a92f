import type { Rules } from "../../../api.ts";
import { isNear, observedOfLedger, type TesterBrief, testerRole } from "../../../app/tester.ts";
import { type Case, isReportedBy } from "../../../judging/ledger.ts";
import { FINDINGS_A_ROUND, headingOf, proofOf } from "../../../ratchet/finding.ts";
import { blockersOf, descriptionOf, type Grade, missesOf, ownFailuresOf } from "./grading.ts";
import type { JobSpec } from "./spec.ts";

const SCOPE =
  "This is one requirement of an app that is still being built. What other requirements are to bring is no fault.";

/**
 * First when the reading has found all that is required and is near its target, and from then on only when nothing but
 * the tester's word is wanting.
 */
export function isTesterDue(
  { brief, bar }: JobSpec,
  read: Grade,
  ledger: readonly Case[],
  hasTested: boolean,
): boolean {
  const awaited = blockersOf(ledger, bar).filter((known) => isReportedBy(testerRole, known) && !proofOf(known));
  const isAboutBehaviour = read.answers.slice(0, brief.criteria.length).some(({ shownBy }) => shownBy !== "reading");
  if (!isAboutBehaviour && !hasTested && awaited.length === 0) return false;
  const others = ledger.filter((known) => !awaited.includes(known));
  if (hasTested) return missesOf(bar, read, others).length === 0;
  const isComplete = read.criteria.every(({ required }, index) => !required || read.answers[index]?.met === "yes");
  return isComplete && ownFailuresOf(read).length === 0 && isNear(read.score, bar.target);
}

/** The tester answers for the acceptance criteria. The rubric speaks of a whole that is not there yet. */
export function testerBriefOf({ brief }: JobSpec, { criteria, answers }: Grade, { checks }: Rules): TesterBrief {
  return {
    description: `${descriptionOf(brief)}\n\n${SCOPE}`,
    criteria: criteria.slice(0, brief.criteria.length),
    answers,
    hasChecks: checks.length > 0,
  };
}

/** For a scorer: what has become of the tester's findings, a line each. */
export function observedOfTester(ledger: readonly Case[]): string[] {
  const mended = ledger.filter((known) => isReportedBy(testerRole, known) && proofOf(known)?.outcome === "passes");
  return [
    ...observedOfLedger(ledger),
    ...mended
      .slice(-FINDINGS_A_ROUND)
      .map((known) => `The repro of a tester's finding passes now: ${headingOf(known)}`),
  ];
}
