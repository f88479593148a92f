import { z } from "zod";
import { type Estimate, estimateSchema } from "../../judging/interval.ts";

export const gainSchema = z.object({
  before: z.number(),
  after: z.number(),
  /** In the metric's unit. Above 0 is better, whichever way that is. */
  amount: estimateSchema,
  pairs: z.number(),
});

export type Gain = z.output<typeof gainSchema>;

/** `sign` is 1 where more is better. */
export function gainOf({ before, after }: { before: number; after: Estimate }, sign: 1 | -1, pairs: number): Gain {
  return { before, after: after.value, amount: mapped(after, (value) => sign * (value - before)), pairs };
}

/** Nothing is a share of zero. */
export function percentOf({ before, amount }: Gain): Estimate | null {
  return before === 0 ? null : mapped(amount, (value) => (100 * value) / Math.abs(before));
}

/** Without the last digits, which only arithmetic has put there. */
function mapped({ value, low, high }: Estimate, map: (value: number) => number): Estimate {
  const tidy = (one: number): number => Number(map(one).toPrecision(12));
  const ends = [tidy(low), tidy(high)];
  return { value: tidy(value), low: Math.min(...ends), high: Math.max(...ends) };
}
