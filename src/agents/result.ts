import type { CallResult, Failure, FailureKind } from "./agent.ts";
import type { Progress } from "./progress.ts";

/** Failures in which the provider turns a request away unread. */
const REFUSALS: FailureKind[] = ["setup", "login", "usage-limit"];

/** The result of a call that has ended. `ending` is its failure if the agent itself said nothing. */
export function resultOf(progress: Progress, ending: Failure, loginHint: string): CallResult {
  const { outcome, stoppedBy, usage, restUntil } = progress;
  if (outcome?.kind === "answered" && outcome.reply.trim()) return { ...outcome, usage, restUntil };

  const empty: Failure = { kind: "crash", message: "its answer was empty" };
  const failure = stoppedBy ?? (outcome?.kind === "failed" ? outcome.failure : outcome ? empty : ending);
  const nothingSpent = REFUSALS.includes(failure.kind) && !progress.hasWorked && usage.inputTokens === 0;
  return {
    kind: "failed",
    failure: failure.kind === "login" ? { ...failure, hint: loginHint } : failure,
    usage: nothingSpent ? { ...usage, costUsd: 0 } : usage,
  };
}
