import type { Check } from "../checks/check.ts";
import type { Benchmark } from "../checks/guard/benchmark-files.ts";

/** What the person has said the work is measured by. Globs are from the project's root. */
export interface Rules {
  checks: Check[];
  /** Not among the checks, but protected like them. */
  holdout: Check | null;
  /** What gives the number that the work is to move. It is protected likewise, with what only it loads. */
  benchmark?: Benchmark;
  allowFailing: string[];
  protect: string[];
  unprotect: string[];
  /** Whether the tests that fail in the person's own files may go on failing. */
  allowOldFailures?: boolean;
  /** Unless it is false, a referee may allow a change to the measure. */
  referee?: boolean;
  /** Commands that run on a builder's work before the checks. What they change is part of the work. */
  format?: Check[];
}
