import { z } from "zod";
import { MEGABYTE } from "../../../system/files.ts";
import { inspectVersioned } from "../../../system/version.ts";
import { writeIfChanged } from "./bytes.ts";
import { makePrivateFolder, memoryPath, type Place } from "./place.ts";

const VERSION = 1;

const record = z.object({
  version: z.literal(VERSION),
  at: z.iso.datetime(),
  failure: z.object({ reason: z.string(), since: z.number() }).optional(),
});

const FORMAT = { schema: record, version: VERSION, maxBytes: 16 * MEGABYTE };

type NightRecord = z.output<typeof record>;

/** When `pawl reflect` last ran in earnest, and why it failed if it did. */
export function lastNight(projectHome: string): { at: string; failure: string | undefined } | undefined {
  const night = readRecord({ home: projectHome });
  return night && { at: night.at, failure: night.failure?.reason };
}

/** From when the nights that have failed in a row were to read. */
export function unreadSince(place: Place): number {
  return readRecord(place)?.failure?.since ?? Infinity;
}

export function recordNight(place: Place, now: number, failed?: NightRecord["failure"]): void {
  // Left as it is. The ledger beside it is what refuses the night.
  if (inspectVersioned(recordPath(place), FORMAT).kind === "newer") return;
  const failure = failed && { ...failed, since: Math.min(failed.since, unreadSince(place)) };
  const night: NightRecord = { version: VERSION, at: new Date(now).toISOString(), failure };
  makePrivateFolder(place, "state");
  writeIfChanged(recordPath(place), `${JSON.stringify(night)}\n`);
}

function readRecord(place: Place): NightRecord | undefined {
  const file = inspectVersioned(recordPath(place), FORMAT);
  return file.kind === "valid" ? file.value : undefined;
}

function recordPath(place: Place): string {
  return memoryPath(place, "state", "last-night.json");
}
