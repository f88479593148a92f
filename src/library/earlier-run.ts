import type { StartingProject } from "../command/request.ts";
import { rulesOfRun } from "../command/stored-rules.ts";
import { driverOf } from "../engine/records/lock.ts";
import { readRun } from "../engine/records/read-run.ts";
import { Records } from "../engine/records/records.ts";
import { branchOf } from "../engine/results/locked-run.ts";
import { statusOf } from "../engine/views/result.ts";
import { PawlError } from "../system/errors.ts";
import { personsBase } from "../workspace/chain.ts";
import { historyOfRun } from "../workspace/inspection.ts";
import type { Project } from "../workspace/project.ts";
import { StartingFiles } from "../workspace/starting-files.ts";

/** The project as the run with this id has left it. */
export async function projectAfterRun(project: Project, id: string): Promise<StartingProject> {
  if (id.trim() === "") throw new PawlError("usage", "--from needs a run's id.", "`pawl runs` lists them.");
  const records = Records.find(project, id);
  const { run } = records;
  if (driverOf(records)) {
    throw new PawlError("usage", `Run ${run} is still running.`, `\`pawl follow ${run}\` waits for its result.`);
  }
  const { state, entries } = readRun(records);
  const { origin, checkpoint: commit } = branchOf(state);
  const history = historyOfRun(project, origin);
  const tree = await history?.resolve(`${commit}^{tree}`);
  if (!history || !tree) {
    const hint = "git drops a run's commits some time after `pawl clean`.";
    throw new PawlError("usage", `The result of run ${run} is gone.`, hint);
  }

  const start = personsBase(origin);
  const chain = { start, links: [...(origin.chain?.links ?? []), { run, commit, status: statusOf(state, false) }] };
  const inheritance = { base: { commit, tree }, chain, head: origin.head, ownRepository: origin.ownRepository };
  return {
    ...project,
    files: await StartingFiles.after(history, project.root, { from: start.commit, to: commit }),
    earlier: { inheritance, rules: rulesOfRun(state.manifest, entries) },
  };
}
