import { z } from "zod";

/** A figure with its 95% interval. */
export const estimateSchema = z.object({ value: z.number(), low: z.number(), high: z.number() });

export type Estimate = z.output<typeof estimateSchema>;

const Z = 1.96;
/** Student's t for 1 to 4 degrees of freedom, below which the formula in `reachOf` is too narrow. */
const T = [12.71, 4.3, 3.18, 2.78];

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: readonly number[]): number {
  const middle = (values.length - 1) / 2;
  return mean(values.toSorted((a, b) => a - b).slice(Math.floor(middle), Math.ceil(middle) + 1));
}

/** Hodges and Lehmann's centre, with Wilcoxon's interval. Nearly as sharp as the mean, and a few wild values do not move it. */
export function centreEstimate(values: readonly number[]): Estimate {
  const { length } = values;
  const means = values.flatMap((one, index) => values.slice(index).map((other) => (one + other) / 2));
  means.sort((a, b) => a - b);
  const spread = Math.sqrt((length * (length + 1) * (2 * length + 1)) / 24);
  const outside = Math.max(Math.round((means.length - 1) / 2 - Z * spread), 0);
  const inside = means.slice(outside, means.length - outside);
  return { value: median(means), low: Math.min(...inside), high: Math.max(...inside) };
}

export function deviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / Math.max(values.length - 1, 1));
}

/** Wilson's interval. Scores between 0 and 1 vary less than passes and fails do, so for them it errs on the wide side. */
export function rateEstimate(rate: number, trials: number): Estimate {
  const weight = Z ** 2 / trials;
  const centre = (rate + weight / 2) / (1 + weight);
  const reach = Math.sqrt(weight * rate * (1 - rate) + weight ** 2 / 4) / (1 + weight);
  return { value: rate, low: Math.max(centre - reach, 0), high: Math.min(centre + reach, 1) };
}

/** Newcombe's interval for one rate minus another. */
export function differenceEstimate(one: Estimate, other: Estimate): Estimate {
  const value = one.value - other.value;
  return {
    value,
    low: value - Math.hypot(one.value - one.low, other.high - other.value),
    high: value + Math.hypot(one.high - one.value, other.value - other.low),
  };
}

/** For amounts that cannot be negative. One value gives no interval. */
export function meanEstimate(values: readonly number[]): Estimate | null {
  if (values.length < 2) return null;
  const [value, reach] = [mean(values), reachOf(values)];
  return { value, low: Math.max(value - reach, 0), high: value + reach };
}

/** Half the width of the interval for the mean of two or more values. */
export function reachOf(values: readonly number[]): number {
  const freedom = values.length - 1;
  const t = T[freedom - 1] ?? Z + 2.4 / freedom + 3 / freedom ** 2;
  return (t * deviation(values)) / Math.sqrt(values.length);
}
