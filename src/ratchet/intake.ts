import type { Check } from "../checks/check.ts";
import type { Guarded } from "../checks/guard/guard.ts";
import type { Run } from "../engine/run.ts";
import { MAX_PATHS, type Work } from "../workspace/worktree.ts";
import { formatTask } from "./format-task.ts";
import type { Baseline } from "./position.ts";
import { guardTask } from "./tasks.ts";

/** Formats a builder's work, and finds what it does to the measure. */
export async function guardWork(
  run: Run,
  key: string,
  { commit, tree, changed, dropped }: Work,
  { measure, checkpoint }: Baseline,
  commands: Check[] = [],
): Promise<Guarded> {
  const work = { commit, tree };
  const isToFormat = commands.length > 0 && tree !== checkpoint.tree;
  const { failed, ...attempt } = isToFormat
    ? await run.step(`${key}/format`, formatTask, { work, parent: checkpoint, commands })
    : { ...work, failed: [] };
  if (failed.length > 0) run.tell(`${key}/format`, "warning", `A formatter failed: ${failed.join(", ")}`);
  const guarded = await run.step(`${key}/guard`, guardTask, { measure, checkpoint, attempt });
  // What a formatter alone did to a protected file goes back too, and is nobody's offence.
  const isBuilders = (path: string): boolean =>
    attempt.tree === tree || changed.length >= MAX_PATHS || changed.includes(path);
  const foreign = dropped.map((path) => ({ path, offence: "is a submodule, a dependency or a copied file" }));
  return { ...guarded, undone: [...guarded.undone.filter(({ path }) => isBuilders(path)), ...foreign] };
}
