import { createHash } from "node:crypto";

/** Numbers in 0 to 1 that look random and follow from the seed alone, so that a replay draws the same. */
export type Chance = () => number;

/** Mulberry32. Give each use a seed of its own, such as `seeded(seed, "gate", round)`. */
export function seeded(...seed: (string | number)[]): Chance {
  let state = createHash("sha256").update(JSON.stringify(seed)).digest().readInt32LE();
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<Item>(items: readonly Item[], chance: Chance): Item[] {
  return items
    .map((item) => ({ item, rank: chance() }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ item }) => item);
}

/** `amount` of the items in random order, dealt like cards: none comes again before all have come. */
export function dealt<Item>(items: readonly Item[], amount: number, chance: Chance): Item[] {
  const decks = items.length === 0 ? 0 : Math.ceil(amount / items.length);
  return Array.from({ length: decks }, () => shuffled(items, chance))
    .flat()
    .slice(0, amount);
}
