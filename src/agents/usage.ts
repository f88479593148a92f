import { z } from "zod";
import type { Usage } from "./agent.ts";

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0 };
export const UNKNOWN_USAGE: Usage = { ...NO_USAGE, costUsd: null };

/** A count that is missing or absurd is no reason to lose the event that carries it. */
export const tokens = z.int().nonnegative().catch(0);
export const dollars = z.number().nonnegative().nullable().catch(null);

export function sumUsage(parts: readonly Usage[]): Usage {
  return parts.reduce(
    (sum, part) => ({
      inputTokens: sum.inputTokens + part.inputTokens,
      cachedTokens: sum.cachedTokens + part.cachedTokens,
      outputTokens: sum.outputTokens + part.outputTokens,
      costUsd: sum.costUsd === null || part.costUsd === null ? null : sum.costUsd + part.costUsd,
    }),
    NO_USAGE,
  );
}

/** In tokens read afresh, by the ratios of a top model's prices. */
export function unpricedTokensOf({ inputTokens, cachedTokens, outputTokens, costUsd, onSubscription }: Usage): number {
  return costUsd !== null || onSubscription ? 0 : inputTokens - cachedTokens + cachedTokens / 10 + outputTokens * 5;
}
