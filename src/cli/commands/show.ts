import { createReadStream } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { narrate } from "../../engine/views/narration.ts";
import { resultOf } from "../../engine/views/result.ts";
import { findQueue, readResult } from "../../library/queue/queue-records.ts";
import { hasCode, PawlError } from "../../system/errors.ts";
import { printable } from "../../system/text.ts";
import { presentOf } from "../../web/runs/present.ts";
import { locateProject } from "../../workspace/project.ts";
import { findRun, lookAt } from "../find-run.ts";
import { formatLine } from "../views/line.ts";
import { tableOf } from "../views/queue.ts";
import { summaryOf } from "../views/summary.ts";

interface ShowFlags {
  json?: boolean;
  /** The file, if one was named. */
  html?: string | true;
}

/** An id is digits and dashes, and then two random characters. */
const PART_OF_RUN_ID = /^[\d-]+[\da-z]{0,2}$|^[\da-z]{1,2}$/;

/** How every page that pawl writes begins. */
const PAGE_START = /^<!doctype html>[\s\S]*"default-src [\s\S]* · pawl<\/title>/;
const PAGE_START_BYTES = 4096;

export async function run(id: string | undefined, { json, html }: ShowFlags): Promise<number> {
  if (html !== undefined) return share(id, html, json);
  const queue = id === undefined ? undefined : findQueue(await locateProject(process.cwd()), id);
  const table = queue && readResult(queue);
  if (table) {
    process.stdout.write(json ? `${JSON.stringify(table)}\n` : tableOf(table, process.stdout));
    return 0;
  }
  const records = await findRun(id);
  const { state, entries, isDriven } = lookAt(records);
  const { state: remaining } = await presentOf({ records, state, isDriven });
  if (json) {
    console.log(JSON.stringify(resultOf(state, isDriven, remaining)));
    return 0;
  }
  for (const line of entries.flatMap(narrate)) console.log(formatLine(line, process.stdout));
  console.log(summaryOf(remaining, process.stdout, { isDriven }));
  if (state.branch && !remaining.branch) console.log("Its worktree and branch have been removed.");
  console.log(`Prompts, transcripts and check output: ${records.folder}`);
  return 0;
}

async function share(id: string | undefined, html: string | true, json = false): Promise<number> {
  // In `pawl show --html 3k`, the word that the flag has taken is the run.
  const isRun = id === undefined && html !== true && PART_OF_RUN_ID.test(html);
  const records = await findRun(isRun ? html : id);
  const file = resolve(html === true || isRun ? `pawl-${records.run}.html` : html);
  if (!(await isFreeForPage(file))) {
    throw new PawlError("usage", `${file} exists, and is no page of pawl's.`, "Name another file, or remove that one.");
  }
  const { sharedPageOf } = await import("../../web/share.ts");
  const { page, isWhole } = await sharedPageOf(records);
  await writeFile(file, page).catch((error: unknown) => {
    if (!hasCode(error, "ENOENT", "EISDIR", "ENOTDIR", "EACCES")) throw error;
    throw new PawlError("usage", `${file} cannot be written.`, "Name a file in a folder that exists and is yours.");
  });
  console.log(json ? JSON.stringify({ run: records.run, file, isWhole }) : printable(file));
  if (!isWhole)
    console.error("The run is too large for one file, so some transcripts, outputs or screenshots were left out.");
  console.error(
    "Secrets that pawl recognises are redacted, but not in screenshots. It holds prompts and code: read it before you share it.",
  );
  return 0;
}

/** Whether writing there destroys nothing but an earlier page. */
async function isFreeForPage(file: string): Promise<boolean> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return true;
  return PAGE_START.test(await text(createReadStream(file, { end: PAGE_START_BYTES })).catch(() => ""));
}
