import type { Records } from "../../engine/records/records.ts";
import { verifyScoresFile } from "../../loops/verify/result.ts";
import type { RubricView } from "../views.ts";
import { savedBy } from "./files.ts";

const scoredRubric = verifyScoresFile.omit({ target: true });

/** The rubric, with the answers that the best version got. */
export function savedRubric(records: Records): RubricView | null {
  const saved = savedBy(records, "scores.json", scoredRubric);
  if (!saved) return null;
  const best = saved.rounds.findLast(({ placing }) => placing === "best");
  const criteria = saved.rubric.map((one) => ({ ...one, ...best?.criteria.find(({ id }) => id === one.id) }));
  return { score: best?.score ?? null, criteria };
}
