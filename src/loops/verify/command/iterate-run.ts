import { resolve } from "node:path";
import { z } from "zod";
import type { StartingProject } from "../../../command/request.ts";
import { rulesOfRun } from "../../../command/stored-rules.ts";
import { readJournal } from "../../../engine/records/read-journal.ts";
import { Records } from "../../../engine/records/records.ts";
import { hasUnappliedWork, type RunState, stateOf } from "../../../engine/records/state.ts";
import type { Rules } from "../../../ratchet/rules.ts";
import { ifReadable } from "../../../system/errors.ts";
import { tryGit } from "../../../workspace/git.ts";

/** What a run of `iterate` built the app from, and held it to. */
export interface IterateRun {
  run: string;
  /** The task file, after the prose that the run split it from. */
  taskFiles: string[];
  rules: Rules | undefined;
}

const buildInput = z.object({
  mode: z.literal("build"),
  prd: z.object({ path: z.string() }),
  planPath: z.string().nullable(),
});

/** The latest whose work is in the files that a run would start from. `unapplied` is a later one whose work is not. */
export async function findIterateRun(project: StartingProject): Promise<{ found?: IterateRun; unapplied?: string }> {
  let unapplied: string | undefined;
  // Only a run that has saved this is worth the reading of its journal.
  for (const records of Records.all(project, (records) => records.saved("iterate.json") !== null).reverse()) {
    const { run } = records;
    const { state, rules } = ifReadable(() => read(records)) ?? {};
    const input = state?.manifest.loop === "iterate" ? buildInput.safeParse(state.manifest.input).data : undefined;
    if (!state || !input) continue;
    if (!(await isInFiles(project, state))) {
      unapplied ??= run;
      continue;
    }
    const taskFiles = [input.prd.path, input.planPath]
      .flatMap((path) => (path === null ? [] : resolve(project.root, path)))
      .filter((path) => project.files.isFile(path));
    return { found: { run, taskFiles, rules }, unapplied };
  }
  return { unapplied };
}

function read({ journal, run }: Records): { state: RunState; rules: Rules | undefined } {
  const { entries } = readJournal(journal);
  const state = stateOf(entries, run);
  return { state, rules: rulesOfRun(state.manifest, entries) };
}

/** By `pawl apply`, by `--from`, or by the person's own merge. */
async function isInFiles({ root, earlier }: StartingProject, { branch, manifest }: RunState): Promise<boolean> {
  if (!branch) return false;
  if (!hasUnappliedWork(branch) || earlier?.inheritance.chain.links.some(({ run }) => run === manifest.run))
    return true;
  return (await tryGit({ cwd: root }, ["merge-base", "--is-ancestor", branch.checkpoint, "HEAD"])).code === 0;
}
