import type { z } from "zod";
import { isAtLeast, type LocatedFinding, placeOf, proofOf, type Severity, worstFirst } from "../ratchet/finding.ts";
import { groupBy } from "../system/group-by.ts";
import type { Range } from "../workspace/history.ts";
import type { caseSchema } from "./findings.ts";
import { type Likeness, likenessOf } from "./likeness.ts";

/** A finding as one critic gave it. */
export interface RawFinding extends LocatedFinding {
  critic: string;
}

export type Case = z.output<typeof caseSchema>;
export type Ruling = NonNullable<Case["ruling"]>;

type Merged = Omit<Case, "id" | "state" | "returns">;

/** An earlier finding, beside one that has just been reported in its file. */
interface Comparison extends Likeness {
  known: Case;
  finding: Merged;
  sameCritic: boolean;
}

/** The ways in which a finding is known again in a later round, surest first. */
const RECOGNITIONS: ((comparison: Comparison) => boolean)[] = [
  ({ samePlace, bothOmissions, sameWords }) => (samePlace || bothOmissions) && sameWords,
  ({ known, samePlace, sameCritic }) => known.state === "open" && samePlace && sameCritic,
  ({ samePlace, sameCritic }) => samePlace && sameCritic,
  // A fix that missed has changed the quote, or one of the two quotes has a slip in it.
  ({ known, sameWords, sameCritic }) => ["open", "unverified"].includes(known.state) && sameWords && sameCritic,
  // A ruling stands, whoever objects next to the same text, unless they have a graver charge or a proof.
  ({ known, finding, samePlace, sameQuote }) =>
    isSettled(known) &&
    (sameQuote || (samePlace && known.line === finding.line)) &&
    isAtLeast(known.severity, finding.severity) &&
    !finding.reproduced,
];

/** The ledger after a round. An unresolved case that nobody reports again is fixed, if `isConfirmed` says so. */
export function afterRound(
  ledger: readonly Case[],
  rawFindings: readonly RawFinding[],
  isConfirmed: (unreported: Case) => boolean,
): Case[] {
  const reported = new Map<Case, Merged>();
  const knownByFile = groupBy(ledger, ({ file }) => file);
  let fresh = mergeDuplicates(rawFindings);
  for (const recognises of RECOGNITIONS) {
    fresh = fresh.filter((finding) => {
      const match = knownByFile.get(finding.file)?.find((known) => {
        if (reported.has(known)) return false;
        const sameCritic = known.critics.some((critic) => finding.critics.includes(critic));
        const comparison = { ...likenessOf(known, finding), known, finding, sameCritic };
        return canBeOne(comparison) && recognises(comparison);
      });
      if (match) reported.set(match, finding);
      return !match;
    });
  }

  const carried = ledger.map((known): Case => {
    const again = reported.get(known);
    if (again) return seenAgain(known, again);
    const isUnresolved = (known.state === "open" && !proofOf(known)) || isUnplacedCritical(known);
    return isUnresolved && isConfirmed(known) ? { ...known, state: "fixed" } : known;
  });
  const opened = fresh.map((finding, index): Case => {
    const state = finding.isVerified ? "open" : "unverified";
    return { id: `F${ledger.length + index + 1}`, ...finding, state, returns: 0 };
  });
  const stillReported = new Set([...reported].filter(([, again]) => again.isVerified).map(([{ id }]) => id));
  return [...withFalseDuplicatesOpened(carried, stillReported), ...opened];
}

/** A finding that is about to be held against a change. */
export function facing(known: Case, change: Range): Case {
  return known.state === "fixed" || change.from === change.to ? known : { ...known, change };
}

/** The ledger once its repros have been run again. They alone say whether a reproduced finding is fixed. */
export function afterRepros(ledger: readonly Case[]): Case[] {
  const decided = ledger.map((known): Case => {
    const proof = proofOf(known);
    if (!proof) return known;
    if (proof.outcome === "passes")
      return ["open", "deferred"].includes(known.state) ? { ...known, state: "fixed" } : known;
    return known.state === "fixed" ? { ...known, state: "open", returns: known.returns + 1 } : known;
  });
  return withFalseDuplicatesOpened(decided, new Set());
}

/** The ledger once the work has gone back to files that were read before, when the ledger was `then`. */
export function afterReturn(
  ledger: readonly Case[],
  then: readonly Case[],
  isConfirmed: (unreported: Case) => boolean,
): Case[] {
  return ledger.map((known, index): Case => {
    const was = then[index];
    if (proofOf(known) || isSettled(known)) return known;
    if (was?.state === "open") {
      const { file, line, quote } = was;
      return { ...known, file, line, quote, state: "open", returns: known.returns + Number(known.state === "fixed") };
    }
    const isFixed = known.state === "open" && (was?.state === "fixed" || isConfirmed(known));
    return isFixed ? { ...known, state: "fixed" } : known;
  });
}

export function ruled(known: Case, ruling: Ruling, duplicateOf?: string): Case {
  const states = { fix: "open", reject: "rejected", defer: "deferred", duplicate: "duplicate" } as const;
  return { ...known, ruling, duplicateOf, state: states[ruling.action] };
}

/** The original loses nothing by it: it takes on the graver severity, the other's critics and, if it has none, the proof. */
export function withDuplicate(ledger: readonly Case[], duplicate: Case, original: Case, reason: string): Case[] {
  const { critic, title, fix, file, line } = duplicate;
  const isElsewhere = file !== "" && (file !== original.file || line !== original.line);
  const echo = { critic, title: isElsewhere ? `${title} (at ${placeOf(duplicate)})` : title, fix };
  const whole: Case = {
    ...original,
    ...(duplicate.reproduced && !original.reproduced && reproOf(duplicate)),
    severity: graverOf(original, duplicate),
    critics: [...new Set([...original.critics, ...duplicate.critics])],
    echoes: [...original.echoes, echo, ...duplicate.echoes],
  };
  return ledger.map((known) => {
    if (known.id === original.id) return whole;
    if (known.id === duplicate.id) return ruled(known, { action: "duplicate", reason }, original.id);
    return known.duplicateOf === duplicate.id ? { ...known, duplicateOf: original.id } : known;
  });
}

export function openCases(ledger: readonly Case[]): Case[] {
  return worstFirst(ledger.filter(({ state }) => state === "open"));
}

/** Those that are open, and the critical ones that nobody could place. */
export function unresolvedCases(ledger: readonly Case[]): Case[] {
  return worstFirst(ledger.filter((known) => known.state === "open" || isUnplacedCritical(known)));
}

/** What rules out `done`. To put off a finding does not resolve it, if it is critical or has been shown to be true. */
export function blockingCases(ledger: readonly Case[], failOn: Severity): Case[] {
  const blocks = (known: Case): boolean => {
    const counts = isAtLeast(known.severity, failOn);
    if (known.state === "deferred") return known.severity === "critical" || (counts && known.reproduced === true);
    return known.state === "open" ? counts : isUnplacedCritical(known);
  };
  return worstFirst(ledger.filter(blocks));
}

/** Its quote was not found, and its author has not taken it back. Nobody can act on it, and nobody may pass over it. */
export function isUnplacedCritical({ state, severity }: Case): boolean {
  return state === "unverified" && severity === "critical";
}

/** Whether this role is among those that have reported it. */
export function isReportedBy({ name }: { name: string }, { critics }: Case): boolean {
  return critics.includes(name);
}

function isSettled({ state }: Case): boolean {
  return state === "rejected" || state === "deferred" || state === "duplicate";
}

function canBeOne({ known, finding, sameWords, sameQuote }: Comparison): boolean {
  const proof = proofOf(known);
  // Another repro is another proof, to be run for as long as the first. Other words about fixed code are news.
  if (proof && finding.reproduced && finding.repro !== known.repro) return sameWords && proof.outcome !== "passes";
  if (proof?.outcome === "passes") return sameWords;
  if (known.isVerified === finding.isVerified) return true;
  // The very quote that was there before and is not now is no slip: it is about text that has gone.
  return sameWords && (finding.isVerified || proof !== undefined || (known.state !== "fixed" && !sameQuote));
}

function seenAgain(known: Case, again: Merged): Case {
  const critics = [...new Set([...known.critics, ...again.critics])];
  const isEscalated = again.isVerified && again.severity === "critical" && known.severity !== "critical";
  const isProven = again.reproduced === true && !known.reproduced;
  // New words do not reopen what is settled. A proof does, and so, once, does the claim that it is critical after all.
  if (isSettled(known) && !isEscalated && !isProven) {
    const { critic, title, fix } = again;
    const echoes = known.critics.includes(critic) ? known.echoes : [...known.echoes, { critic, title, fix }];
    return { ...known, critics, echoes, line: again.line ?? known.line };
  }
  const proof = proofOf(known);
  if (proof?.outcome === "passes" || (known.isVerified && !again.isVerified)) return { ...known, critics };
  const returns = known.returns + Number(known.state === "fixed");
  const state = again.isVerified ? "open" : "unverified";
  // Milder words about a fault that stands as it was would end the run with nothing fixed.
  const isAsItWas = known.state === "open" && (proof !== undefined || likenessOf(known, again).sameQuote);
  const severity = isAsItWas ? graverOf(known, again) : again.severity;
  const ruling = isSettled(known) ? undefined : known.ruling;
  const repro = reproOf(proof || again.repro === "" ? known : again);
  return { ...known, ...again, ...repro, severity, critics, returns, state, ruling, duplicateOf: undefined };
}

function graverOf(a: LocatedFinding, b: LocatedFinding): Severity {
  return isAtLeast(a.severity, b.severity) ? a.severity : b.severity;
}

/** A duplicate that outlives the fix of its original was a fault of its own. */
function withFalseDuplicatesOpened(ledger: Case[], stillReported: ReadonlySet<string>): Case[] {
  const fixed = new Set(ledger.filter(({ state }) => state === "fixed").map(({ id }) => id));
  return ledger.map((known) => {
    const isOrphan = known.state === "duplicate" && fixed.has(known.duplicateOf ?? "");
    const proof = proofOf(known);
    const stands = proof ? proof.outcome !== "passes" : stillReported.has(known.id);
    return isOrphan && stands ? { ...known, state: "open", ruling: undefined, duplicateOf: undefined } : known;
  });
}

/** One critic may well have two things to say of a line, but two critics on one quote make one finding. */
function mergeDuplicates(rawFindings: readonly RawFinding[]): Merged[] {
  const merged: Merged[] = [];
  const mergedByFile = new Map<string, Merged[]>();
  for (const raw of worstFirst(rawFindings)) {
    const { critic, title, fix } = raw;
    const inFile = mergedByFile.get(raw.file) ?? [];
    const twin = inFile.find((other) => {
      const areTwoProofs = other.reproduced && raw.reproduced && other.repro !== raw.repro;
      if (other.isVerified !== raw.isVerified || areTwoProofs) return false;
      const { sameQuote, samePlace, bothOmissions, sameWords } = likenessOf(other, raw);
      return ((samePlace || bothOmissions) && sameWords) || (sameQuote && !other.critics.includes(critic));
    });
    if (!twin) {
      const first = { ...raw, critics: [critic], echoes: [] };
      merged.push(first);
      mergedByFile.set(raw.file, [...inFile, first]);
      continue;
    }
    if (raw.reproduced || !twin.repro) Object.assign(twin, reproOf(raw));
    if (twin.critics.includes(critic)) continue;
    twin.critics.push(critic);
    twin.echoes.push({ critic, title, fix });
    twin.source ||= raw.source;
  }
  return merged;
}

function reproOf({ repro, reproduced, reproRuns }: LocatedFinding): Pick<Case, "repro" | "reproduced" | "reproRuns"> {
  return { repro, reproduced, reproRuns };
}
