import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join, posix } from "node:path";
import { HTTPException } from "hono/http-exception";
import type { Standing } from "../../checks/standing.ts";
import { sha256 } from "../../system/hash.ts";
import type { CheckView, OutputView, Screenshot, ScreenshotView } from "../views.ts";
import type { OpenRun } from "./cache.ts";
import { fileOf } from "./files.ts";
import { savedFindings } from "./saved-findings.ts";

const PAGE_BYTES = 100_000;
/** How far past its size a page goes to end with a whole line. */
const SLACK_BYTES = 10_000;

/** What the page calls a file that the run's records name. */
export function idOf(path: string): string {
  return sha256(path, 12);
}

export function checksOf(standing: Standing | undefined): CheckView[] {
  return (standing?.commands ?? []).map(({ command, state, log }) => ({ command, state, output: log && idOf(log) }));
}

export function screenshotsOf(paths: readonly string[] = []): Screenshot[] {
  return paths.map((path) => ({ id: idOf(path), name: posix.basename(path) }));
}

/** A page of all that a check or a repro printed. Pages count from 1. */
export function outputOf(run: OpenRun, id: string, page: number): OutputView {
  const repros = (savedFindings(run.records) ?? []).flatMap(({ repro, reproRuns }) =>
    [reproRuns?.before.log, reproRuns?.after?.log].flatMap((log) => (log ? [[log, repro] as const] : [])),
  );
  const commands = new Map([...run.timeline.logs, ...repros]);
  const { path, file } = find(run, id, commands.keys());
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const startOf = (number: number): number => breakNear(descriptor, (number - 1) * PAGE_BYTES);
    const pages = Math.max(1, Math.ceil((size - SLACK_BYTES) / PAGE_BYTES));
    if (page < 1 || page > pages) throw new HTTPException(404, { message: `This output has no page ${page}.` });
    const start = startOf(page);
    const bytes = bytesAt(descriptor, start, (page < pages ? startOf(page + 1) : size) - start);
    return { command: commands.get(path) ?? "", text: bytes.toString(), pages };
  } finally {
    closeSync(descriptor);
  }
}

export function screenshotOf(run: OpenRun, id: string): ScreenshotView {
  const ofFindings = (savedFindings(run.records) ?? []).flatMap(({ screenshots = [] }) => screenshots);
  const images = [...run.timeline.screenshots, ...ofFindings].filter((path) => /\.(png|jpe?g)$/i.test(path));
  const { path, file } = find(run, id, images);
  return { url: `data:image/${/png$/i.test(path) ? "png" : "jpeg"};base64,${readFileSync(file, "base64")}` };
}

function find({ records }: OpenRun, id: string, paths: Iterable<string>): { path: string; file: string } {
  const path = [...paths].find((one) => idOf(one) === id);
  const file = path && fileOf(records, join(records.folder, path));
  if (!path || !file) throw new HTTPException(404, { message: "This is not in the run's folder." });
  return { path, file };
}

/** The start of the next line, or in a very long one, of the next character. */
function breakNear(descriptor: number, offset: number): number {
  if (offset === 0) return 0;
  const ahead = bytesAt(descriptor, offset, SLACK_BYTES);
  const nextCharacter = ahead.findIndex((byte) => byte >> 6 !== 0b10);
  return offset + (ahead.indexOf("\n") + 1 || Math.max(nextCharacter, 0));
}

function bytesAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
}
