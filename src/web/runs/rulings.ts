import type { Tampering } from "../../checks/guard/guard.ts";
import { isRefusalOf } from "../../engine/views/narration.ts";
import { groupBy } from "../../system/group-by.ts";
import type { RulingView, RunView } from "../views.ts";
import { idOf } from "./attachments.ts";
import type { OpenRun } from "./cache.ts";
import type { TimelineAttempt } from "./timeline.ts";

/** Every edit that the referee ruled on or that pawl put back, in the order in which they were made. */
export function rulingsOf({ timeline }: OpenRun): RulingView[] {
  return timeline.attempts.flatMap(rulingsOn);
}

/** Of each kind that there is. */
export function countRulings(run: OpenRun): RunView["rulings"] {
  return [...groupBy(rulingsOf(run), ({ word }) => word)].map(([word, { length }]) => ({ word, count: length }));
}

function rulingsOn(attempt: TimelineAttempt): RulingView[] {
  const { rulings = [], undone, held = [], label = null, verdict } = attempt.entry;
  const viewOf = (file: string, word: RulingView["word"], what: string, reason = ""): RulingView => {
    const isRolledBack = verdict === "rolled-back";
    return { round: attempt.round, label, isRolledBack, file, word, what, reason, diff: editName(attempt, file) };
  };
  const isUnruled = (tampering: Tampering): boolean => !rulings.some((ruling) => isRefusalOf(ruling, tampering));
  return [
    ...rulings.map(({ file, action, what, reason }) =>
      viewOf(file, action === "allow" ? "allowed" : "refused", what, reason),
    ),
    ...undone.filter(isUnruled).map(({ path, offence }) => viewOf(path, "put back", offence)),
    ...held.map(({ path, offence }) => viewOf(path, "held", offence, "Only you can allow it.")),
  ];
}

/** The name of the diff of what an attempt's builder did to one file. */
export function editName({ number }: TimelineAttempt, file: string): string {
  return `edit-${number}-${idOf(file)}`;
}
