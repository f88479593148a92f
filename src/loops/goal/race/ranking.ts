import type { Standing } from "../../../api.ts";
import type { Entrant } from "./entrant.ts";

/** Orders builders that began at `start`, the best first: by the checks, then by the smaller diff. */
export function byRank(start: Standing): (one: Entrant, other: Entrant) => number {
  return (one, other) => {
    const [mine, theirs] = [marksOf(one, start), marksOf(other, start)];
    return mine.map((mark, index) => mark - (theirs[index] ?? 0)).find((lead) => lead !== 0) ?? 0;
  };
}

/** The weightiest first, and less is better. */
function marksOf({ entry, draft, isMet }: Entrant, start: Standing): number[] {
  if (!entry) return [2];
  const { attempt, gaveUp, diffLines } = entry;
  const { checks, failures, problems = 0 } = draft.standing;
  const failing = new Set(failures);
  const isKept = attempt.verdict === "kept";
  return [
    isMet ? -1 : Number(!isKept),
    // Where nothing was kept, the next round can learn most from work that waits for the person, and least from none.
    isKept || attempt.undone.some(({ needsPerson }) => needsPerson) ? 0 : attempt.verdict === "rolled-back" ? 1 : 2,
    -checks.holding,
    // Not the tests that pass, of which a builder can add any number. Nor all that fail: a file that now loads shows more.
    start.failures.filter((name) => failing.has(name)).length,
    failures.length,
    problems,
    Number(gaveUp !== undefined),
    diffLines,
  ];
}
