import { z } from "zod";
import { claimSchema, type LocatedFinding, reproRunSchema } from "../ratchet/finding.ts";

/** A claim that pawl has held against the files. */
export const locatedFindingSchema = claimSchema.extend({
  line: z.number().nullable(),
  isVerified: z.boolean(),
  reproduced: z.boolean().nullable().default(null),
  reproRuns: z.object({ before: reproRunSchema, after: reproRunSchema.optional() }).optional(),
  screenshots: z.array(z.string()).optional(),
});

/** A finding over the rounds of a run. Its words are those of the critic who took it most seriously. */
export const caseSchema = locatedFindingSchema.extend({
  id: z.string(),
  critic: z.string(),
  /** Everyone who has reported it. */
  critics: z.array(z.string()),
  /** How the others put it. */
  echoes: z.array(z.object({ critic: z.string(), title: z.string(), fix: z.string() })),
  state: z.enum(["open", "fixed", "rejected", "deferred", "duplicate", "unverified"]),
  /** The id of the finding that the orchestrator has ruled it the same as. */
  duplicateOf: z.string().optional(),
  /** For `iterate`: the requirement whose work it is about, and the version in which it was found. */
  scoring: z.object({ requirement: z.string(), round: z.number(), commit: z.string() }).optional(),
  /** The last change that it was held against. Once it is fixed, that is the fix. */
  change: z.object({ from: z.string(), to: z.string() }).optional(),
  /** How often it has come back after it was fixed. */
  returns: z.number(),
  ruling: z.object({ action: z.enum(["fix", "reject", "defer", "duplicate"]), reason: z.string() }).optional(),
  /** What a council's members said of it. */
  opinions: z
    .array(z.object({ critic: z.string(), stance: z.enum(["support", "dispute"]), reason: z.string() }))
    .optional(),
});

/** What a loop that makes findings adds to its result, and all of `findings.json`. */
export const findingsFields = z.object({
  findings: z.array(caseSchema),
  /** The files that nobody read. */
  skipped: z.array(
    z.object({ path: z.string(), reason: z.enum(["binary", "generated", "too large", "a link or a submodule"]) }),
  ),
});

/** A finding as one critic gave it. */
export interface RawFinding extends LocatedFinding {
  critic: string;
}

export type Case = z.output<typeof caseSchema>;
export type FindingsFields = z.output<typeof findingsFields>;
