import { driverOf } from "../../engine/lock.ts";
import { narrate } from "../../engine/narration.ts";
import { resultOf } from "../../engine/result.ts";
import { findRun, readRun } from "../find-run.ts";
import { formatLine } from "../views/style.ts";
import { summaryOf } from "../views/summary.ts";

export async function run(id: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const records = await findRun(id);
  const { state, entries } = readRun(records);
  const isDriven = driverOf(records) !== undefined;
  if (json) {
    console.log(JSON.stringify(resultOf(state, isDriven)));
    return 0;
  }
  for (const line of entries.flatMap(narrate)) console.log(formatLine(line, process.stdout));
  console.log(
    `${summaryOf(state, process.stdout, { isDriven })}\nPrompts, transcripts and check output: ${records.folder}`,
  );
  return 0;
}
