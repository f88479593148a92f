import { z } from "zod";
import { MEGABYTE } from "../../../system/files.ts";
import { readVersioned } from "../../../system/version.ts";
import { proofVerdict, stepKind } from "../result.ts";

const VERSION = 1;

/** `summary` is the trials' tally, and what the step costs. */
const proof = z.object({ verdict: proofVerdict, summary: z.string() });

const step = z.object({
  name: z.string(),
  kind: stepKind,
  text: z.string(),
  typed: z.string().optional(),
});

/** How the building of one requirement went. */
const showing = z.object({
  /** Rounds that did not deliver it. */
  setbacks: z.number(),
  /** Of the first work that was scored. */
  firstScore: z.number().nullable(),
});

/** Why an edit was made. `quote` is from the digest of the round that led to it. */
const problem = z.object({ text: z.string(), quote: z.string() });

/** What has been seen of a step. It holds only while the step reads as it did. */
const evidence = z.object({
  name: z.string(),
  text: z.string(),
  followed: z.number().default(0),
  skipped: z.number().default(0),
  /** The requirements in a row in which it was skipped or, for a command, did nothing. */
  idle: z.number().default(0),
  /** The latest occasions on which it was of use. */
  uses: z.array(z.string()).default([]),
  problem: problem.extend({ cameBack: z.number() }).optional(),
  proof: proof.optional(),
});

/** An edit that is reverted if things get worse. */
const trial = z.object({
  name: z.string(),
  /** The step before the edit and after it; none where it was not in the list. */
  before: step.nullable(),
  after: step.nullable(),
  /** The step that it used to follow. */
  wasAfter: z.string().nullable(),
  /** The first that has the edit. */
  revision: z.number(),
  baseline: z.array(showing),
  showings: z.array(showing),
});

const ledger = z.object({
  version: z.literal(VERSION),
  /** Goes up with every edit. */
  revision: z.number().default(0),
  evidence: z.array(evidence).default([]),
  trials: z.array(trial).default([]),
  /** Of the latest requirements. */
  showings: z.array(showing).default([]),
  /** Commands that wait for the person's approval. */
  waiting: z.array(z.object({ step, after: z.string().nullable(), problem })).default([]),
  /** The texts of steps that did harm, so that they are not added again. */
  discarded: z.array(z.string()).default([]),
  history: z.array(z.object({ occasion: z.string(), text: z.string() })).default([]),
});

const FORMAT = {
  schema: ledger,
  version: VERSION,
  maxBytes: MEGABYTE,
  remedy: "Restore it, or delete it: the steps stay, and only their evidence is lost.",
};

/** `workflow.json`: what pawl has seen of the steps, and how they came to be. */
export type WorkflowLedger = z.output<typeof ledger>;
export type StepEvidence = z.output<typeof evidence>;
export type WorkflowProblem = z.output<typeof problem>;
export type Proof = z.output<typeof proof>;
export type Showing = z.output<typeof showing>;
export type EditOnTrial = z.output<typeof trial>;

export function parseLedger(path: string, text: string | null): WorkflowLedger {
  return readVersioned(path, FORMAT, text) ?? ledger.parse({ version: VERSION });
}
