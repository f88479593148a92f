import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { writeAtomically } from "../../../system/atomic.ts";
import { MEGABYTE, stateFolder } from "../../../system/files.ts";
import { sha256 } from "../../../system/hash.ts";
import { readVersioned } from "../../../system/version.ts";
import { isLink, readBytes, writeIfChanged } from "./bytes.ts";
import type { Place } from "./place.ts";

const VERSION = 1;

/** New contents by path, in the order in which they are written. A file that is left empty is removed. */
export type Writes = Map<string, Buffer>;

const update = z.object({
  version: z.literal(VERSION),
  id: z.string(),
  /** Emptied once all are done. `before` is the digest of what the file held. */
  writes: z.array(z.object({ path: z.string(), before: z.string(), content: z.base64() })),
  result: z.unknown(),
});
type Update = z.output<typeof update>;

const FORMAT = { schema: update, version: VERSION, maxBytes: 500 * MEGABYTE };

export function writeAll(writes: Writes): void {
  for (const [path, content] of writes) {
    if (content.length === 0 && !isLink(path)) rmSync(path, { force: true });
    else writeIfChanged(path, content);
  }
}

/**
 * Notes the writes down before it makes them, so that whoever next holds the lock on the files can finish what a crash
 * cut short. Made afresh on files that are half updated, they would lose the night's evidence and its undo.
 */
export function makeUpdate(place: Place, id: string, writes: Writes, result: unknown): void {
  const noted = [...writes].map(([path, content]) => ({
    path,
    before: digestOf(readWhole(path)),
    content: content.toString("base64"),
  }));
  save(place, { version: VERSION, id, writes: noted, result });
  writeAll(writes);
  save(place, { version: VERSION, id, writes: [], result });
}

/** Gives up one whose files the person has edited since: their edits win. */
export function finishUpdate(place: Place): void {
  const last = load(place);
  if (!last?.writes.length) return;
  const writes = last.writes.map((write) => ({ ...write, content: Buffer.from(write.content, "base64") }));
  if (writes.every(({ path, before, content }) => [before, digestOf(content)].includes(digestOf(readWhole(path))))) {
    writeAll(new Map(writes.map(({ path, content }) => [path, content])));
    save(place, { ...last, writes: [] });
  } else rmSync(updatePath(place));
}

/** What was given with the update of this id, if that was the last. */
export function resultOfUpdate(place: Place, id: string): unknown {
  const last = load(place);
  return last?.id === id ? last.result : undefined;
}

function load(place: Place): Update | undefined {
  return readVersioned(updatePath(place), FORMAT);
}

function save(place: Place, current: Update): void {
  mkdirSync(dirname(updatePath(place)), { recursive: true });
  // It quotes the person's instruction files.
  writeAtomically(updatePath(place), JSON.stringify(current), { mode: 0o600 });
}

/** Outside the project, where a repository that was cloned cannot bring one: it names files to write. */
function updatePath({ home }: Place): string {
  return join(stateFolder(), "memory", `${digestOf(home)}.json`);
}

/** Each of these has been held to its own limit already. */
function readWhole(path: string): Buffer {
  return readBytes(path, Infinity);
}

function digestOf(content: string | Buffer): string {
  return sha256(content, 16);
}
