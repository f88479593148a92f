import type { Records } from "../../engine/records/records.ts";
import { verifyScoresFile } from "../../loops/verify/result.ts";
import type { RubricView } from "../views.ts";
import { savedBy } from "./files.ts";

const scoredRubric = verifyScoresFile.omit({ target: true });

/** The rubric, with the answers that each scored version got. */
export function savedRubric(records: Records): RubricView | null {
  const saved = savedBy(records, "scores.json", scoredRubric);
  if (!saved) return null;
  const best = saved.rounds.findLast(({ placing }) => placing === "best");
  return { criteria: saved.rubric, versions: saved.rounds, best: best?.round ?? null };
}
