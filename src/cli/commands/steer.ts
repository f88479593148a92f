import { leaveNote } from "../../engine/inbox.ts";
import { driverOf } from "../../engine/lock.ts";
import { Records } from "../../engine/records.ts";
import { PawlError } from "../../system/errors.ts";
import { locateProject } from "../../workspace/project.ts";
import { hasBranch, readRun } from "../find-run.ts";

export async function run(first: string, second: string | undefined, { json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  // The other commands take the id first, so that order is understood too.
  const startsWithId = Records.all(project).some(({ run }) => run === first);
  const [note = "", id] = startsWithId ? [second, first] : [first, second];
  const records = Records.find(project, id, hasBranch);
  if (readRun(records).state.ending?.status === "done") {
    throw new PawlError("usage", `Run ${records.run} is done, so no round would read the note.`, "Start a new run.");
  }
  leaveNote(records, note);
  const then = driverOf(records) ? "" : ` It is not running: \`pawl resume ${records.run}\` goes on with it.`;
  console.log(
    json ? JSON.stringify({ run: records.run }) : `The next round of run ${records.run} will read your note.${then}`,
  );
  return 0;
}
