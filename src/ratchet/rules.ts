import type { Check } from "../checks/check.ts";

/** What the person has said the work is measured by. Globs are from the project's root. */
export interface Rules {
  checks: Check[];
  /** Not among the checks, but protected like them. */
  holdout: Check | null;
  allowFailing: string[];
  protect: string[];
  unprotect: string[];
}
