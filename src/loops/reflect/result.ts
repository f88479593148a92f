import { z } from "zod";
import type { Result } from "../../api.ts";

const rate = z.object({ hits: z.number(), sessions: z.number() });

const ruleOverview = z.object({
  id: z.string(),
  rule: z.string(),
  recurrences: z.number(),
  patterns: z.array(z.string()),
  /** Its earlier wordings. */
  tried: z.array(z.string()),
  /** Whether the agents have it. One that does not fit the size budget is left out. */
  delivered: z.boolean(),
  /** A rule with no pattern has no effect to tell of, and so none of these five. */
  before: rate.optional(),
  after: rate.optional(),
  /** What the sessions did that had this wording and met its situation. `failed` kept it, and failed anyway. */
  chances: z.object({ kept: z.number(), broke: z.number(), failed: z.number() }).optional(),
  verdict: z.enum(["working", "failing", "too early"]).optional(),
  needsPerson: z.boolean().optional(),
});

/** The rules, which is all that `pawl lessons --json` gives. */
const overview = z.object({
  lessons: z.array(ruleOverview),
  corrections: z.array(ruleOverview),
  held: z.array(
    z.object({ id: z.string(), rule: z.string(), why: z.string(), replaces: z.array(z.string()).optional() }),
  ),
  /** The folders in which an agent lacks the rules, such as a new worktree. Only `pawl lessons` looks. */
  missingIn: z.array(z.string()).optional(),
});

const changedRule = z.object({ id: z.string(), text: z.string() });
const ruleChange = z.discriminatedUnion("kind", [
  changedRule.extend({ kind: z.enum(["added", "reworded", "merged", "promoted", "expired", "recurred", "failing"]) }),
  changedRule.extend({ kind: z.enum(["held", "refused"]), why: z.string() }),
]);

export const reflectFields = overview.extend({
  sessions: z.number(),
  /** ISO time. None until the logs have been read. */
  since: z.string().nullable(),
  read: z.object({
    files: z.number(),
    tornLines: z.number(),
    unknownRecords: z.number(),
    unreadable: z.array(z.string()),
  }),
  patterns: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      title: z.string(),
      sessions: z.number(),
      evidence: z.array(z.object({ file: z.string(), line: z.number(), quote: z.string() })),
      observations: z.array(z.string()),
    }),
  ),
  changes: z.array(ruleChange),
});

export type ReflectFields = z.output<typeof reflectFields>;
export type ReflectResult = Result & ReflectFields;
export type Overview = z.output<typeof overview>;
export type RuleOverview = z.output<typeof ruleOverview>;
export type RuleChange = z.output<typeof ruleChange>;

export const NOTHING_READ: ReflectFields = {
  sessions: 0,
  since: null,
  read: { files: 0, tornLines: 0, unknownRecords: 0, unreadable: [] },
  patterns: [],
  lessons: [],
  corrections: [],
  held: [],
  changes: [],
};
