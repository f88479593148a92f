import { isAtLeast, type LocatedFinding, placeOf, proofOf, type Severity, worstFirst } from "../ratchet/finding.ts";
import type { Range } from "../workspace/history.ts";
import type { Case, RawFinding } from "./findings.ts";
import { likenessOf } from "./likeness.ts";
import { isSettled, type Merged, matchFindings, reproOf } from "./matching.ts";

export type { Case, RawFinding };
export type Ruling = NonNullable<Case["ruling"]>;

/** The ledger after a round. An unresolved case that nobody reports again is fixed, if `isConfirmed` says so. */
export function afterRound(
  ledger: readonly Case[],
  rawFindings: readonly RawFinding[],
  isConfirmed: (unreported: Case) => boolean,
): Case[] {
  const { reported, fresh } = matchFindings(ledger, rawFindings);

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
