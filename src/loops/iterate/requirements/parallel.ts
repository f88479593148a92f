import type { Chosen } from "./order.ts";

/** The ids of those that could be built beside another. `chosen` is in the order of building. */
export function parallelAmong(chosen: readonly Chosen[]): Set<string> {
  const stretches: Chosen[][] = [];
  for (const [index, requirement] of chosen.entries()) {
    if (requirement.group === null || requirement.group !== chosen[index - 1]?.group) stretches.push([]);
    stretches.at(-1)?.push(requirement);
  }
  return new Set(stretches.flatMap(parallelIn));
}

/**
 * One is built alone if all before it lead up to it and all after it follow from it. That fails just where another's
 * nearest dependent, or nearest need, lies on its far side, so two passes do the work of comparing every pair.
 */
function parallelIn(stretch: Chosen[]): string[] {
  const places = new Map(stretch.map(({ id }, place) => [id, place]));
  const firstDependent = stretch.map(() => Infinity);
  const lastNeed = stretch.map(() => -1);
  for (const [place, { needs }] of stretch.entries()) {
    for (const need of needs.flatMap((id) => places.get(id) ?? [])) {
      firstDependent[need] = Math.min(firstDependent[need] ?? place, place);
      lastNeed[place] = Math.max(lastNeed[place] ?? need, need);
    }
  }

  const bypassed = new Set<number>();
  let furthest = 0;
  for (const [place, dependent] of firstDependent.entries()) {
    if (furthest > place) bypassed.add(place);
    furthest = Math.max(furthest, dependent);
  }
  let earliest = Infinity;
  for (const [place, need] of [...lastNeed.entries()].reverse()) {
    if (earliest < place) bypassed.add(place);
    earliest = Math.min(earliest, need);
  }
  return stretch.filter((_, place) => bypassed.has(place)).map(({ id }) => id);
}
