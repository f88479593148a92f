import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJournal } from "../../../engine/records/read-journal.ts";
import { Records } from "../../../engine/records/records.ts";
import { stateOf } from "../../../engine/records/state.ts";
import { changesOf } from "../../../engine/views/live-state.ts";
import { ifReadable } from "../../../system/errors.ts";
import { listSome, parseJson } from "../../../system/text.ts";
import type { Project } from "../../../workspace/project.ts";
import { PROGRESS_FILE } from "../report.ts";
import type { Requirement } from "../requirements/requirement.ts";

const RUNS_SEARCHED = 20;

const progress = z.object({
  prd: z.string(),
  requirements: z.array(
    z.object({ id: z.string(), title: z.string(), done: z.boolean(), score: z.number().nullable() }),
  ),
});

/** A run's ticks stay on its branch until it is applied, so the next run would pay for the same work again. */
export function warnOfUnappliedWork(project: Project, prd: string, chosen: readonly Requirement[]): string | undefined {
  const titles = new Map(chosen.map(({ id, title }) => [id, title]));
  for (const records of Records.all(project).slice(-RUNS_SEARCHED).reverse()) {
    const ids = builtBy(records, prd).flatMap(({ id, title }) => (titles.get(id) === title ? id : []));
    if (ids.length === 0 || !isUnapplied(records)) continue;
    const which = `${ids.length > 1 ? "requirements" : "requirement"} ${listSome(ids)}`;
    return `An earlier run has built ${which} already. That work is done again unless you first take it: pawl apply ${records.run}`;
  }
  return undefined;
}

function builtBy({ folder }: Records, prd: string): { id: string; title: string }[] {
  const path = join(folder, PROGRESS_FILE);
  const saved = existsSync(path) ? progress.safeParse(parseJson(readFileSync(path, "utf8"))).data : undefined;
  return saved?.prd === prd ? saved.requirements.filter(({ done, score }) => done && score !== null) : [];
}

/** A run whose journal cannot be read cannot be applied either. */
function isUnapplied({ journal, run }: Records): boolean {
  return ifReadable(() => changesOf(stateOf(readJournal(journal).entries, run))) === "unapplied";
}
