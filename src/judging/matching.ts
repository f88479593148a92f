import { isAtLeast, type LocatedFinding, proofOf, worstFirst } from "../ratchet/finding.ts";
import { groupBy } from "../system/group-by.ts";
import type { Case, RawFinding } from "./findings.ts";
import { type Likeness, likenessOf } from "./likeness.ts";

/** The reports of one fault in one round. */
export type Merged = Omit<Case, "id" | "state" | "returns">;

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

/** Which of a round's findings are known ones that were `reported` again, and which are `fresh`. */
export function matchFindings(
  ledger: readonly Case[],
  rawFindings: readonly RawFinding[],
): { reported: Map<Case, Merged>; fresh: Merged[] } {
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
  return { reported, fresh };
}

export function isSettled({ state }: Case): boolean {
  return state === "rejected" || state === "deferred" || state === "duplicate";
}

export function reproOf({
  repro,
  reproduced,
  reproRuns,
}: LocatedFinding): Pick<Case, "repro" | "reproduced" | "reproRuns"> {
  return { repro, reproduced, reproRuns };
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
