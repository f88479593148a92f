import type { z } from "zod";
import { type LocatedFinding, worstFirst } from "../ratchet/finding.ts";
import type { caseSchema } from "./findings.ts";
import { type Likeness, likenessOf } from "./likeness.ts";

/** A finding as one critic gave it. */
export interface RawFinding extends LocatedFinding {
  critic: string;
}

export type Case = z.output<typeof caseSchema>;
export type Ruling = NonNullable<Case["ruling"]>;

type Merged = Omit<Case, "id" | "state" | "returns">;

/** The ways in which a finding is known again in a later round, surest first. */
const RECOGNITIONS: ((known: Case, likeness: Likeness, isSameCritic: boolean) => boolean)[] = [
  (_, { samePlace, bothOmissions, sameWords }) => (samePlace || bothOmissions) && sameWords,
  ({ state }, { samePlace }, isSameCritic) => state === "open" && samePlace && isSameCritic,
  (_, { samePlace }, isSameCritic) => samePlace && isSameCritic,
  // A fix that missed has changed the quote.
  ({ state }, { sameWords }, isSameCritic) => state === "open" && sameWords && isSameCritic,
];

/** The ledger after a round. An open case that nobody reports again is fixed, if `isConfirmed` says so. */
export function afterRound(
  ledger: readonly Case[],
  rawFindings: readonly RawFinding[],
  isConfirmed: (unreported: Case) => boolean,
): Case[] {
  const reported = new Map<Case, Merged>();
  const knownBeside = byFile(ledger);
  let fresh = mergeDuplicates(rawFindings);
  for (const recognises of RECOGNITIONS) {
    fresh = fresh.filter((finding) => {
      const match = knownBeside(finding).find((known) => {
        const isSameCritic = known.critics.some((critic) => finding.critics.includes(critic));
        return !reported.has(known) && recognises(known, likenessOf(known, finding), isSameCritic);
      });
      if (match) reported.set(match, finding);
      return !match;
    });
  }

  const carried = ledger.map((known): Case => {
    const again = reported.get(known);
    if (again) return seenAgain(known, again);
    return known.state === "open" && isConfirmed(known) ? { ...known, state: "fixed" } : known;
  });
  const opened = fresh.map((finding, index): Case => {
    const state = finding.isVerified ? "open" : "unverified";
    return { id: `F${ledger.length + index + 1}`, ...finding, state, returns: 0 };
  });
  return [...carried, ...opened];
}

export function ruled(known: Case, ruling: Ruling): Case {
  const states = { fix: "open", reject: "rejected", defer: "deferred" } as const;
  return { ...known, ruling, state: states[ruling.action] };
}

export function openCases(ledger: readonly Case[]): Case[] {
  return worstFirst(ledger.filter(({ state }) => state === "open"));
}

function seenAgain(known: Case, again: Merged): Case {
  const critics = [...new Set([...known.critics, ...again.critics])];
  const isSettled = known.state === "rejected" || known.state === "deferred";
  // New words do not reopen what is settled. The claim that it is critical after all does, once.
  const isEscalated = again.severity === "critical" && known.severity !== "critical";
  if (isSettled && !isEscalated) return { ...known, critics, line: again.line };
  const returns = known.returns + Number(known.state === "fixed");
  return { ...known, ...again, critics, returns, state: again.isVerified ? "open" : "unverified" };
}

/** One critic may well have two things to say of a line, but two critics on one quote make one finding. */
function mergeDuplicates(rawFindings: readonly RawFinding[]): Merged[] {
  const merged: Merged[] = [];
  const mergedBeside = byFile<Merged>([]);
  for (const raw of worstFirst(rawFindings)) {
    const { critic, title, fix } = raw;
    const twin = mergedBeside(raw).find((other) => {
      const { sameQuote, samePlace, bothOmissions, sameWords } = likenessOf(other, raw);
      return ((samePlace || bothOmissions) && sameWords) || (sameQuote && !other.critics.includes(critic));
    });
    if (!twin) {
      const first = { ...raw, critics: [critic], echoes: [] };
      merged.push(first);
      mergedBeside(raw).push(first);
    } else if (!twin.critics.includes(critic)) {
      twin.critics.push(critic);
      twin.echoes.push({ critic, title, fix });
      twin.source ||= raw.source;
    }
  }
  return merged;
}

/** Gives the list of those that a finding could be the same as. */
function byFile<Item extends LocatedFinding>(items: readonly Item[]): (finding: LocatedFinding) => Item[] {
  const groups = new Map<string, Item[]>();
  const beside = ({ file, isVerified }: LocatedFinding): Item[] => {
    const key = `${isVerified} ${file}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    return group;
  };
  for (const item of items) beside(item).push(item);
  return beside;
}
