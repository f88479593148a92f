export type State = "done" | "open" | "deferred" | "cancelled";

/** The statuses of the formats that pawl reads. Any other is not guessed at. */
const STATES: [State, RegExp][] = [
  ["done", /^(true|yes|done|completed?|passed|closed|resolved|finished|fixed|merged|shipped|implemented)\b/],
  ["cancelled", /^(cancell?ed|won.?t ?(do|fix)|tombstone|superseded|removed)\b/],
  ["deferred", /^deferred\b/],
  [
    "open",
    /^($|(false|no$|not (yet )?(started|done|completed?|implemented)|open|new|pending|planned|to ?do|backlog|draft(ed)?|approved|ready|doing|in ?progress|(in )?review|blocked|failed)\b)/,
  ],
];

/** Of a status as people write it: `closed`, `In-Progress`, `✅ Done (3 May)`. */
export function stateOf(status: string): State | undefined {
  const words = status
    .toLowerCase()
    .replace(/[-_]/g, " ")
    .replace(/^[^\p{L}\d]+/u, "");
  if (words === "" && /[✅✓✔]/u.test(status)) return "done";
  return STATES.find(([, pattern]) => pattern.test(words))?.[0];
}

export function shelvingOf(state: State | undefined): "deferred" | "cancelled" | null {
  return state === "deferred" || state === "cancelled" ? state : null;
}

/** As a whole, after any id and before any remark. `~~Redis~~ Postgres for sessions` is only corrected. */
export function isStruckThrough(words: string): boolean {
  const [, struck, remark = ""] = /^(?:[^~]{0,20}\d\W*)?~~([^~]+)~~(.*)$/u.exec(words) ?? [];
  return struck !== undefined && (remark.length < struck.length || /^\s*[^\s\p{L}\d`]/u.test(remark));
}
