import type { NextCommand, Outcome, Run } from "../../api.ts";
import { count, listSome } from "../../system/text.ts";
import type { Learned } from "./learn.ts";
import type { Pattern } from "./logs/scan-types.ts";
import { describeChange } from "./memory/daily.ts";
import type { Night } from "./night.ts";
import { describeReading, type NightScan, patternsOf } from "./night-scan.ts";
import type { Overview, ReflectFields, RuleChange } from "./result.ts";

type ReportedPattern = ReflectFields["patterns"][number];

const PATTERNS_SHOWN = 15;
const WORRYING: RuleChange["kind"][] = ["recurred", "failing", "held", "refused"];

export function tellPatterns(run: Run, reading: NightScan, rules: Overview): void {
  const { sessions, since, read } = reading;
  const patterns = reported(reading, []);
  run.fields = {
    sessions: sessions.length,
    since: new Date(since).toISOString(),
    read,
    patterns,
    ...rules,
    changes: [],
  } satisfies ReflectFields;

  run.tell("read", "info", describeReading(reading));
  if (read.unreadable.length > 0) run.tell("unreadable", "warning", `Could not read ${listSome(read.unreadable, 3)}.`);
  if (sessions.length + patterns.length === 0) run.tell("none", "info", "An earlier --since looks further back.");
  // One-off errors are the most common and the least telling.
  const isOneOff = ({ kind, sessions }: ReportedPattern): number => Number(kind === "error" && sessions === 1);
  const shown = patterns.toSorted((one, other) => isOneOff(one) - isOneOff(other)).slice(0, PATTERNS_SHOWN);
  for (const pattern of shown) tellPattern(run, pattern);
  const hidden = patterns.length - shown.length;
  if (hidden > 0) run.tell("more", "info", `and ${hidden} more, which --json lists`);
}

export function tellChanges(run: Run, reading: NightScan, { judged, changes, rules }: Learned): void {
  run.fields = {
    ...run.fields,
    ...rules,
    patterns: reported(reading, judged),
    changes,
  } satisfies Partial<ReflectFields>;
  for (const pattern of judged) tellPattern(run, asReported(pattern));
  for (const [index, change] of changes.entries()) {
    run.tell(`change/${index}`, WORRYING.includes(change.kind) ? "warning" : "info", describeChange(change));
  }
  for (const { id, rule: text, why } of rules.held) {
    const isTold = changes.some((change) => change.kind === "held" && change.id === id);
    if (!isTold) run.tell(`held/${id}`, "warning", describeChange({ kind: "held", id, text, why }));
  }
}

function reported(reading: NightScan, judged: readonly Pattern[]): ReportedPattern[] {
  return [...patternsOf(reading), ...reading.families, ...judged].map(asReported);
}

function asReported({ id, kind, title, occurrences, observations }: Pattern): ReportedPattern {
  const evidence = occurrences.map((occurrence) => occurrence.evidence);
  return { id, kind, title, sessions: occurrences.length, evidence, observations };
}

function tellPattern(run: Run, { id, kind, title, sessions }: ReportedPattern): void {
  run.tell(`pattern/${id}`, "info", `${kind}, ${count(sessions, kind === "flag" ? "time" : "session")}: ${title}`);
}

export function outcomeOf(
  night: Night,
  reading: NightScan,
  { judged, changes, rules: { held } }: Learned,
  omitted = 0,
): Outcome {
  const { patterns, families, sessions, flags } = reading;
  const flagged = flags.count > 0 ? `, and ${count(flags.count, "flag")}` : "";
  const total = patterns.length + families.length + judged.length;
  const unread = omitted > 0 ? `, with no room for ${count(omitted, "item")} in the prompts` : "";
  const found = `Found ${count(total, "pattern")} in ${count(sessions.length, "session")}${flagged}${unread}`;
  if (!night.usesModel) return { status: "done", reason: `${found}. No model was asked, and no rule changed.` };

  const changed = new Set(changes.filter(({ kind }) => !WORRYING.includes(kind)).map(({ id }) => id));
  const rules = changed.size > 0 ? count(changed.size, "rule") : "no rule";
  if (night.isDryRun) return { status: "done", reason: `${found}; ${rules} would change. Nothing was written.` };

  const lessons = (action = ""): string => `pawl lessons${action}${night.projectRoot === null ? " --global" : ""}`;
  const next: NextCommand[] = [
    { command: lessons(), purpose: "see the rules, and whether they work" },
    ...held.map(({ id }) => ({
      command: lessons(` approve ${id}`),
      purpose: "put that rule in force, once you have read it",
    })),
    ...(changed.size > 0 ? [{ command: lessons(" undo"), purpose: "take this night back" }] : []),
  ];
  return { status: "done", reason: `${found}; ${rules} changed.${describeHeld(held.length)}`, next };
}

export function describeHeld(amount: number): string {
  return amount > 0 ? ` Waiting for your approval: ${count(amount, "rule")}.` : "";
}
