import { describeCost } from "../../engine/narration.ts";
import { changesOf } from "../../engine/onlooking.ts";
import { Records } from "../../engine/records.ts";
import { resultOf, statusOf } from "../../engine/result.ts";
import { formatDuration } from "../../system/duration.ts";
import { messageOf } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { locateProject } from "../../workspace/project.ts";
import { lookAt } from "../views/onlooker.ts";
import { table } from "../views/style.ts";

export async function run({ ids = false, json = false }): Promise<number> {
  const all = Records.all(await locateProject(process.cwd())).toReversed();
  if (ids && !json) {
    for (const { run } of all) console.log(run);
    return 0;
  }
  const runs = all.flatMap((records) => {
    try {
      const { state, isDriven } = lookAt(records);
      return { state, isDriven };
    } catch (error) {
      console.error(`pawl: ${oneLine(messageOf(error), 500)}`);
      return [];
    }
  });

  const rows = runs.map(({ state, isDriven }) => [
    state.charter.run,
    state.charter.loop,
    statusOf(state, isDriven),
    changesOf(state),
    String(state.rounds),
    formatDuration(state.workMs),
    describeCost(state.usage).replace("cost ", ""),
    oneLine(state.charter.objective, 50),
  ]);
  if (json) console.log(JSON.stringify({ runs: runs.map(({ state, isDriven }) => resultOf(state, isDriven)) }));
  else if (rows.length === 0) console.log('No runs yet. Start one with `pawl goal "…"`.');
  else
    console.log(
      table([["RUN", "LOOP", "STATUS", "CHANGES", "ROUNDS", "TIME", "COST", "OBJECTIVE"], ...rows]).join("\n"),
    );
  return 0;
}
