import { driverOf } from "../../engine/lock.ts";
import { describeCost } from "../../engine/narration.ts";
import { Records } from "../../engine/records.ts";
import { resultOf, statusOf } from "../../engine/result.ts";
import { formatDuration } from "../../system/duration.ts";
import { messageOf } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { locateProject } from "../../workspace/project.ts";
import { readRun } from "../find-run.ts";
import { table } from "../views/style.ts";

export async function run({ json }: { json?: boolean }): Promise<number> {
  const runs = Records.all(await locateProject(process.cwd()))
    .toReversed()
    .flatMap((records) => {
      try {
        return { state: readRun(records).state, isDriven: driverOf(records) !== undefined };
      } catch (error) {
        console.error(`pawl: ${oneLine(messageOf(error), 500)}`);
        return [];
      }
    });

  const rows = runs.map(({ state, isDriven }) => [
    state.charter.run,
    state.charter.loop,
    statusOf(state, isDriven),
    String(state.rounds),
    formatDuration(state.workMs),
    describeCost(state.usage).replace("cost ", ""),
    oneLine(state.charter.objective, 50),
  ]);
  if (json) console.log(JSON.stringify({ runs: runs.map(({ state, isDriven }) => resultOf(state, isDriven)) }));
  else if (rows.length === 0) console.log('No runs yet. Start one with `pawl goal "…"`.');
  else console.log(table([["RUN", "LOOP", "STATUS", "ROUNDS", "TIME", "COST", "OBJECTIVE"], ...rows]).join("\n"));
  return 0;
}
