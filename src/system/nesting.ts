import { PawlError } from "./errors.ts";

/** Every child of pawl gets this: how many pawls are above it. */
export const DEPTH_VARIABLE = "PAWL_DEPTH";

/**
 * Refuses to drive a run from inside another, whose limits would not cover it. The person may allow one level, as for
 * a check that is itself a review. Never two, so that an agent which finds the switch still comes to an end.
 */
export function refuseNesting(): void {
  if (nestingDepth() <= (process.env.PAWL_ALLOW_NESTED === "1" ? 1 : 0)) return;
  throw new PawlError(
    "usage",
    "This command was started from inside a run of pawl, and a run may not start another.",
    "Do the work directly. The run around you will verify it.",
  );
}

export function nestingDepth(): number {
  return Math.max(0, Number(process.env[DEPTH_VARIABLE]) || 0);
}
