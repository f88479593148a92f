import { prepareReview, type ReviewOptions } from "../../library/review.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

export async function run(paths: string[], flags: Flags<ReviewOptions>): Promise<number> {
  if (!flags.fix && flags.check) console.error("With --no-fix nothing is built, so no check is run.");
  return runInForeground(await prepareReview(paths, flags), flags);
}
