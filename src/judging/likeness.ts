import type { LocatedFinding } from "../ratchet/finding.ts";
import { squeezed } from "./quote.ts";

/** How two findings in one file compare. */
export interface Likeness {
  sameQuote: boolean;
  /** One quote holds the other. */
  samePlace: boolean;
  sameWords: boolean;
  bothOmissions: boolean;
}

/** High, because "No section on setup" and "No section on usage" are two findings. */
const SHARE_OF_WORDS = 0.7;

export function likenessOf(a: LocatedFinding, b: LocatedFinding): Likeness {
  const [first, second] = [squeezed(a.quote), squeezed(b.quote)];
  const [ours, theirs] = [wordsOf(a.title), wordsOf(b.title)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  const areQuoted = first !== "" && second !== "";
  return {
    sameQuote: areQuoted && first === second,
    samePlace: areQuoted && (first.includes(second) || second.includes(first)),
    sameWords: shared >= SHARE_OF_WORDS * (ours.size + theirs.size - shared),
    bothOmissions: first === "" && second === "",
  };
}

function wordsOf(title: string): Set<string> {
  return new Set(title.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}
