import { leaveNote } from "../../engine/records/inbox.ts";
import { driverOf } from "../../engine/records/lock.ts";
import { readRun } from "../../engine/records/read-run.ts";
import { Records } from "../../engine/records/records.ts";
import { PawlError } from "../../system/errors.ts";
import { shellWord } from "../../system/shell.ts";
import { locateProject } from "../../workspace/project.ts";
import { hasBranch } from "../find-run.ts";

export async function run(first: string, second: string | undefined, { json = false }): Promise<number> {
  const project = await locateProject(process.cwd());
  // The other commands take the id first, so that order is understood too.
  const all = Records.all(project);
  const isId = (word: string): boolean => Records.fitting(all, word).length > 0;
  const startsWithId =
    all.some(({ run }) => run === first) || (second !== undefined && first !== "" && isId(first) && !isId(second));
  const [note = "", id] = startsWithId ? [second, first] : [first, second];
  const records = Records.find(project, id, hasBranch);
  const { ending } = readRun(records).state;
  if (ending?.status === "done" || ending?.isFinal) {
    const over = ending.status === "done" ? "is done" : "cannot go on";
    throw new PawlError("usage", `Run ${records.run} ${over}, so no round would read the note.`, "Start a new run.");
  }
  leaveNote(records, note);
  const resume = ["pawl resume", ...(ending?.resumeWith ?? []).map(shellWord), records.run].join(" ");
  const then = driverOf(records) ? "" : ` It is not running: \`${resume}\` goes on with it.`;
  console.log(
    json ? JSON.stringify({ run: records.run }) : `The next round of run ${records.run} will read your note.${then}`,
  );
  return 0;
}
