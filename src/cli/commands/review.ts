import { prepareReview, type ReviewOptions } from "../../library/review.ts";
import { attend } from "../attend.ts";
import type { Flags } from "../flags.ts";

export async function run(paths: string[], flags: Flags<ReviewOptions>): Promise<number> {
  if (!flags.fix && flags.check) console.error("With --no-fix nothing is built, so no check is run.");
  return attend(await prepareReview(paths, flags), flags);
}
