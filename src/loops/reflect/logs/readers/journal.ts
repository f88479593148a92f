import type { LogEvent, LogFormat, LogReader } from "../../../../agents/log-events.ts";
import { asFields, asList, asText, asTexts, asTime, type Fields } from "../../../../system/fields.ts";

/** Failed calls that no rule for the agent could prevent. */
const OUTAGES = new Set<unknown>(["interrupted", "usage-limit", "overload", "budget", "login", "setup"]);

/** The journal of one of pawl's own runs. */
export const journal: LogFormat = {
  agent: "pawl",
  recognises: (record) => record.type === "run-started",
  timeOf: (record) => asTime(record.at),
  open,
};

/** By a journal's first entry. A proof of a workflow's step counts as a loop of its own, since it builds nothing new. */
export function journalLoopOf({ loop, input }: Fields): string {
  return loop === "iterate" && asFields(input).mode === "prove" ? "replay" : asText(loop);
}

function open(): LogReader {
  // Each entry repeats the notes before it.
  const notes = new Set<string>();

  return (entry) => {
    switch (entry.type) {
      case "run-started":
        return [{ type: "identity", names: [], run: { id: asText(entry.run), loop: journalLoopOf(entry) } }];
      case "attempt":
        return [...asList(entry.undone).map(tampering), ...(entry.verdict === "rolled-back" ? [rollback(entry)] : [])];
      case "call-finished":
        return failedCall(asFields(entry.failure));
      case "steered": {
        const fresh = asTexts(entry.notes).filter((note) => !notes.has(note));
        for (const note of fresh) notes.add(note);
        return fresh.map((text) => ({ type: "steering", text }));
      }
      default:
        return typeof entry.at === "string" ? [] : undefined;
    }
  };
}

function tampering({ path, offence }: Fields): LogEvent {
  return { type: "fault", text: asText(path), cause: `pawl undid a change to a file that ${asText(offence)}` };
}

function rollback(attempt: Fields): LogEvent {
  const text = asTexts(attempt.broke).join("\n") || "rolled-back";
  return { type: "fault", text, cause: "pawl rolled back an attempt that broke what had passed" };
}

function failedCall({ kind, message }: Fields): LogEvent[] {
  if (typeof kind !== "string" || OUTAGES.has(kind)) return [];
  const cause = `A call of the agent failed: ${kind}`;
  return [{ type: "fault", text: asText(message), cause, timedOut: kind === "timeout" }];
}
