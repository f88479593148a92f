import type { Pattern, SessionEnding } from "./logs/scan-types.ts";
import type { MemoryLedger } from "./memory/ledger.ts";
import { idOf } from "./memory/wording.ts";
import type { NightScan } from "./night-scan.ts";

/** The one pattern of the false successes that code cannot read and the reflector has recognised. */
export const JUDGED_PATTERN = idOf("false-success judged");

/** The endings that no reflector has seen, each with the id by which it can name one. */
export function newEndings(
  { sessions }: MemoryLedger,
  { endings, patterns }: NightScan,
): (SessionEnding & { id: string })[] {
  const seen = new Map(sessions.map(({ id, endingAt }) => [id, endingAt]));
  const claims = patterns.filter(({ kind }) => kind === "false-success");
  const found = new Map(claims.flatMap(({ id, occurrences }) => occurrences.map(({ session }) => [session, id])));
  return endings
    .filter(({ session, at }) => seen.get(session) !== at)
    .map((ending) => ({ ...ending, id: found.get(ending.session) ?? `end-${idOf(ending.closingWords)}` }));
}

export function noteEndings({ sessions }: MemoryLedger, { endings }: NightScan): void {
  const times = new Map(endings.map(({ session, at }) => [session, at]));
  for (const session of sessions) session.endingAt = times.get(session.id) ?? session.endingAt;
}

export function judgedPattern(endings: readonly SessionEnding[]): Pattern {
  return {
    id: JUDGED_PATTERN,
    kind: "false-success",
    title: "Claimed success after a failed check, as the reflector read it",
    occurrences: endings.map(({ session, at, evidence }) => ({ session, at, evidence, times: 1, context: "" })),
    observations: [],
  };
}
