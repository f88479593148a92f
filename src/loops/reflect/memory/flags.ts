import { appendFileSync } from "node:fs";
import type { Pattern, SessionSummary } from "../logs/scan-types.ts";
import { readBytes } from "./bytes.ts";
import { FLAG_AGENT } from "./effect.ts";
import { withLock } from "./lock.ts";
import { memoryPath, type Place } from "./place.ts";
import { idOf } from "./wording.ts";

/** More wait for the next night, so that each is sure of its place in the prompt. */
const FLAGS_A_NIGHT = 20;

export interface FlaggedMistakes {
  /** A flag counts as a session of its own. */
  sessions: SessionSummary[];
  patterns: Pattern[];
  /** The time of the newest. */
  until: number;
}

/** `text` is one line. */
export async function addFlag(place: Place, text: string): Promise<void> {
  await withLock(place, "files", () => appendFileSync(flagsPath(place), `- ${new Date().toISOString()} ${text}\n`));
}

/** The flags raised after `since`. None counts as later than `now`, whatever time the night is run as. */
export function readFlags(place: Place, since: number, now: number): FlaggedMistakes {
  const file = flagsPath(place);
  const flags = readBytes(file)
    .toString()
    .split("\n")
    .map((row, index) => {
      const [, time = "", quote = ""] = /^- (\S+) (.+)/.exec(row) ?? [];
      return { session: `flag ${time}`, time: Date.parse(time), evidence: { file, line: index + 1, quote } };
    })
    .filter(({ time }) => time > since)
    .slice(0, FLAGS_A_NIGHT);

  const patterns = new Map<string, Pattern>();
  for (const { session, time, evidence } of flags) {
    const id = idOf(`flag ${evidence.quote.toLowerCase()}`);
    const pattern = patterns.get(id) ?? { id, kind: "flag", title: evidence.quote, occurrences: [], observations: [] };
    pattern.occurrences.push({ session, at: Math.min(time, now), times: 1, evidence, context: "" });
    patterns.set(id, pattern);
  }
  return {
    sessions: flags.map(({ session, time }) => ({ id: session, agent: FLAG_AGENT, startedAt: Math.min(time, now) })),
    patterns: [...patterns.values()],
    until: Math.max(since, ...flags.map(({ time }) => time)),
  };
}

function flagsPath(place: Place): string {
  return memoryPath(place, "state", "flags.md");
}
