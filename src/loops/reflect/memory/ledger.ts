import { z } from "zod";
import { MEGABYTE } from "../../../system/files.ts";
import { readVersioned } from "../../../system/version.ts";
import { memoryPath, type Place } from "./place.ts";

const VERSION = 1;

/** Epoch milliseconds. */
const time = z.number();
const evidence = z.object({ file: z.string(), line: z.number(), quote: z.string() });

/** A rule that the reflector has given for one or more patterns. */
const suggestion = z.object({
  text: z.string(),
  patterns: z.array(z.string()),
  /** Of the first pattern. */
  title: z.string(),
  evidence: z.array(evidence),
});

const rule = suggestion.extend({
  id: z.string(),
  standing: z.enum(["correction", "lesson", "expired", "forgotten"]),
  /** Written or edited by the person, so that pawl may neither reword it nor let it expire. */
  byPerson: z.boolean(),
  /** When it was last worded, or its pattern last seen. */
  neededAt: time,
  /** When this wording reached the agent, if it has. */
  deliveredAt: time.nullable(),
  /** When its first wording did, and how things stood until then. */
  baseline: z.object({ at: time, hits: z.number(), sessions: z.number() }).nullable(),
  /** Recurrences under this wording. */
  failures: z.number(),
  /** Recurrences under any wording, since it became a correction or a lesson. */
  recurrences: z.number(),
  tried: z.array(z.object({ text: z.string(), failures: z.number() })),
});

/** What pawl has counted and done. What the rules are is for the Markdown files to say. */
const ledger = z.object({
  version: z.literal(VERSION),
  /** Where the last good night ended, for each set of `--logs`. */
  windows: z.record(z.string(), time).default({}),
  /** The time of the newest flag that a night took up. */
  flagsUntil: time.default(0),
  sessions: z
    .array(z.object({ id: z.string(), agent: z.string(), startedAt: time, seenAt: time, endingAt: time.optional() }))
    .default([]),
  occurrences: z.array(z.object({ pattern: z.string(), session: z.string(), at: time })).default([]),
  rules: z.array(rule).default([]),
  /** Suggestions that wait for the person's approval. */
  held: z.array(suggestion.extend({ id: z.string(), why: z.string() })).default([]),
  /** Since when each agent's instructions have held the rules. */
  reached: z.record(z.string(), time).default({}),
  /** What was last written for the agents, and to which files, by their paths from the place. */
  delivery: z
    .object({ body: z.string(), files: z.array(z.string()), shared: z.boolean() })
    .default(() => ({ body: "", files: [], shared: false })),
  /** The last night that changed a rule: each such rule before and after it, and the ids of what it held. */
  undo: z.object({ before: z.array(rule), after: z.array(rule), held: z.array(z.string()) }).optional(),
});

const FORMAT = {
  schema: ledger,
  version: VERSION,
  maxBytes: 128 * MEGABYTE,
  remedy: "Restore it, or delete it: the rules stay, and only the counts start again.",
};

export type MemoryLedger = z.output<typeof ledger>;
export type Rule = z.output<typeof rule>;
export type Suggestion = z.output<typeof suggestion>;
export type Session = MemoryLedger["sessions"][number];

export function readLedger(place: Place): MemoryLedger {
  return readVersioned(ledgerPath(place), FORMAT) ?? ledger.parse({ version: VERSION });
}

/** Through the schema, so that the same ledger always gives the same bytes. */
export function ledgerFile(place: Place, current: MemoryLedger): [path: string, content: Buffer] {
  return [ledgerPath(place), Buffer.from(`${JSON.stringify(ledger.parse(current))}\n`)];
}

export function isInForce({ standing }: Rule): boolean {
  return standing === "correction" || standing === "lesson";
}

export function ruleFor({ rules }: MemoryLedger, pattern: string): Rule | undefined {
  return rules.find(({ patterns }) => patterns.includes(pattern));
}

/** Adds a correction, unless `fields` say otherwise. */
export function addRule({ rules }: MemoryLedger, fields: Pick<Rule, "id" | "text" | "neededAt"> & Partial<Rule>): Rule {
  let { id } = fields;
  for (let copy = 2; rules.some((other) => other.id === id); copy++) id = `${fields.id}-${copy}`;
  const added: Rule = {
    standing: "correction",
    patterns: [],
    title: "",
    evidence: [],
    byPerson: false,
    deliveredAt: null,
    baseline: null,
    failures: 0,
    recurrences: 0,
    tried: [],
    ...fields,
    id,
  };
  rules.push(added);
  return added;
}

export function reword(rule: Rule, text: string, { byPerson }: Pick<Rule, "byPerson">): void {
  const tried = [...rule.tried, { text: rule.text, failures: rule.failures }];
  Object.assign(rule, { text, byPerson, tried, failures: 0, deliveredAt: null });
}

/** A rule that comes back into force is measured afresh. */
export function setStanding(rule: Rule, standing: Rule["standing"]): void {
  if (rule.standing === standing) return;
  if (!isInForce(rule)) Object.assign(rule, { deliveredAt: null, baseline: null });
  Object.assign(rule, { standing, recurrences: 0 });
}

function ledgerPath(place: Place): string {
  return memoryPath(place, "state", "ledger.json");
}
