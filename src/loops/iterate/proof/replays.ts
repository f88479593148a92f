import { join } from "node:path";
import { z } from "zod";
import type { Rules, Snapshot } from "../../../api.ts";
import type { GateRules } from "../../../judging/gate.ts";
import { fewestPairs, smallestProvableGain } from "../../../judging/gate-power.ts";
import { MEGABYTE } from "../../../system/files.ts";
import { count } from "../../../system/text.ts";
import { inspectVersioned } from "../../../system/version.ts";
import { type Brief, briefSchema } from "../job/brief.ts";

export const REPLAYS_FILE = "replays.json";
/** Of one run, and for one proof. Each costs a run of the checks before its first trial. */
export const MAX_REPLAYS = 20;

const check = z.object({ command: z.string(), folder: z.string() });
const globs = z.array(z.string());
const replay = z.object({
  brief: briefSchema,
  start: z.object({ commit: z.hex(), tree: z.hex() }),
  rules: z.object({ checks: z.array(check), holdout: z.null(), allowFailing: globs, protect: globs, unprotect: globs }),
});
const VERSION = 1;
export const replaysFile = z.object({ version: z.literal(VERSION), replays: z.array(replay) });
const FORMAT = { schema: replaysFile, version: VERSION, maxBytes: 128 * MEGABYTE };

/** All that it takes to build a finished requirement again. */
export interface Replay {
  brief: Brief;
  start: Snapshot;
  rules: Rules;
}

export function printReplays(replays: readonly Replay[]): string {
  return `${JSON.stringify({ version: VERSION, replays: replays.slice(-MAX_REPLAYS) })}\n`;
}

/** Those that the run with this folder has finished. */
export function readReplays(folder: string): Replay[] {
  const file = inspectVersioned(join(folder, REPLAYS_FILE), FORMAT);
  return file.kind === "valid" ? file.value.replays : [];
}

/** It never gives up early, which would hide a step that does harm. */
export function gateFor(maxTrials: number): GateRules {
  return { finalists: 1, maxPairs: Math.floor(maxTrials / 2), givesUp: false };
}

export function describeBudget(maxTrials: number, requirements: number): string {
  const gate = gateFor(maxTrials);
  const gain = smallestProvableGain(gate);
  const budget = `At most ${count(2 * gate.maxPairs, "trial")} on ${count(requirements, "finished requirement")}, each a builder's and a scorer's call`;
  return gain === null
    ? `${budget}. That can prove no gain: even the largest takes ${2 * fewestPairs(gate.finalists)} trials.`
    : `${budget}. The smallest gain that this can prove is about ${Math.round(100 * gain)} points in the share delivered at the first attempt.`;
}
