import { Records } from "../../engine/records/records.ts";
import { describeCost } from "../../engine/views/effort.ts";
import { headlineOf } from "../../engine/views/headline.ts";
import { shownChangesOf, shownStatusOf } from "../../engine/views/live-state.ts";
import { withoutRemovedBranch } from "../../engine/views/removed-branch.ts";
import { resultOf } from "../../engine/views/result.ts";
import { formatDuration } from "../../system/duration.ts";
import { messageOf } from "../../system/errors.ts";
import { table } from "../../system/terminal.ts";
import { oneLine } from "../../system/text.ts";
import { type BranchFinder, branchFinder } from "../../workspace/inspection.ts";
import { locateProject, type Project } from "../../workspace/project.ts";
import { lookAt, type ObservedRun } from "../find-run.ts";

const HEADINGS = ["RUN", "LOOP", "STATUS", "CHANGES", "ROUNDS", "TIME", "COST", "OBJECTIVE"];

export async function run({ ids = false, json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  const all = Records.all(project).toReversed();
  if (ids && !json) {
    for (const { run } of all) console.log(run);
    return 0;
  }
  const runs = all.flatMap(lookOrWarn);
  const findsBranch = branchFinder(project);
  if (json) console.log(JSON.stringify({ runs: await resultsOf(project, runs, findsBranch) }));
  else if (all.length === 0) console.log('No runs yet. Start one with `pawl goal "…"`.');
  else console.log(table([HEADINGS, ...(await Promise.all(runs.map((run) => rowOf(run, findsBranch))))]).join("\n"));
  return 0;
}

/** One journal that cannot be read does not hide the others. */
function lookOrWarn(records: Records): ObservedRun[] {
  try {
    return [lookAt(records)];
  } catch (error) {
    console.error(`pawl: ${oneLine(messageOf(error), 500)}`);
    return [];
  }
}

function resultsOf(project: Project, runs: ObservedRun[], findsBranch: BranchFinder): Promise<object[]> {
  return Promise.all(
    runs.map(async ({ state, isDriven }) =>
      resultOf(state, isDriven, await withoutRemovedBranch(project, state, findsBranch)),
    ),
  );
}

async function rowOf({ state, isDriven }: ObservedRun, findsBranch: BranchFinder): Promise<string[]> {
  return [
    state.manifest.run,
    state.manifest.loop,
    shownStatusOf(state, isDriven),
    await shownChangesOf(state, findsBranch),
    String(state.rounds),
    formatDuration(state.workMs),
    describeCost(state.usage).replace("cost ", ""),
    headlineOf(state.manifest, 50),
  ];
}
