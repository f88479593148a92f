import { z } from "zod";
import type { Role, Run } from "../../../api.ts";
import { quoteFinder, squeezed } from "../../../judging/quote.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import type { Round } from "../job/round.ts";
import { stepKind } from "../result.ts";
import { findStep, MAX_STEPS, type Step } from "../workflow/document.ts";
import type { Edition } from "../workflow/edition.ts";
import { MAX_STEP_LENGTH, type WorkflowEdit } from "../workflow/edits.ts";
import type { Observation, StepObservation } from "../workflow/observation.ts";
import { type StepStanding, WINDOW } from "../workflow/standing.ts";
import type { BuildRecord } from "./build-record.ts";
import { digestOf } from "./digest.ts";
import prompt from "./optimizer.md";

interface OptimizerFacts {
  steps: (StepStanding & { problem: string })[];
  discarded: string[];
  /** The latest first. */
  records: { requirement: string; digest: string }[];
  maxEdits: number;
  maxSteps: number;
  maxLength: number;
}

/** The requirements that the optimizer has not read of yet, oldest first, and the workflow as it is now. */
export interface Consultation {
  key: string;
  records: BuildRecord[];
  edition: Edition;
}

/** What they have to teach. */
export interface OptimizerAdvice {
  key: string;
  occasion: string;
  observations: Observation[];
  edits: WorkflowEdit[];
  /** Edits whose quote is not in the digest. */
  unfounded: WorkflowEdit[];
}

export const optimizerRole: Role<OptimizerFacts> = { name: "optimizer", access: "read", prompt };

const MAX_EDITS = 2;
/** Enough to find an unused step, and the prompt does not grow with the requirements. */
const RECORDS_SHOWN = WINDOW + 1;
/** A word or two can be found in any text. */
const MIN_QUOTE_LENGTH = 8;

const text = z.string().default("");
const stepReport = z.object({
  step: z.string(),
  requirement: text,
  followed: z.enum(["yes", "no", "unknown"]).default("unknown"),
  helped: text,
  problemCameBack: text,
});
const edit = z.object({
  action: z.enum(["add", "change", "remove", "reorder"]),
  step: text,
  kind: stepKind.default("instruction"),
  text,
  after: text,
  problem: text,
  quote: text,
});
/** An edit that makes no sense has no quote, and is refused like any such. It is no reason to stop building. */
const reply = z.object({
  steps: z.array(stepReport).default([]),
  edits: z.array(edit.catch(edit.parse({ action: "change" }))),
});

type StepReport = z.output<typeof stepReport>;

/** Has the optimizer read the digests of the latest requirements, and keeps only what it can quote from those. */
export async function consult(run: Run, { key, records, edition }: Consultation): Promise<OptimizerAdvice> {
  const digests = new Map<BuildRecord, string>();
  for (const [index, record] of records.slice(-RECORDS_SHOWN).reverse().entries()) {
    digests.set(record, await digestOf(run, `${key}/record/${index + 1}`, record));
  }
  const facts = {
    steps: edition.standings.map((step) => ({ ...step, problem: edition.problems.get(step.name)?.text ?? "" })),
    discarded: edition.discarded,
    records: [...digests].map(([{ id, title }, digest]) => ({ requirement: oneLine(`${id}: ${title}`), digest })),
    maxEdits: MAX_EDITS,
    maxSteps: MAX_STEPS,
    maxLength: MAX_STEP_LENGTH,
  };
  const answer = await run.tryAsk(`${key}/optimize`, optimizerRole, facts, null, reply);
  if (!answer) run.tell(`${key}/optimize`, "warning", "The optimizer gave no answer, so the workflow stays as it is.");

  const isQuoted = quotesIn([...digests.values()].join("\n"));
  const edits = (answer?.edits ?? [])
    .slice(0, MAX_EDITS)
    .map(
      ({ problem, quote, ...rest }): WorkflowEdit => ({ ...rest, problem: { text: problem.trim() || quote, quote } }),
    );
  return {
    key,
    occasion: records.at(-1)?.occasion ?? "",
    observations: records
      .filter(({ isResumed }) => !isResumed)
      .map((record) => observationOf(record, digests.get(record), answer?.steps ?? [])),
    edits: edits.filter(({ problem }) => isQuoted(problem.quote)),
    unfounded: edits.filter(({ problem }) => !isQuoted(problem.quote)),
  };
}

/** Without a digest the optimizer has not read of it, and only what pawl saw itself counts. */
function observationOf(record: BuildRecord, digest: string | undefined, reports: StepReport[]): Observation {
  const { id, occasion, edition, rounds } = record;
  const isQuoted = quotesIn(digest ?? "");
  const steps = edition.steps.map((step): StepObservation => {
    const ofStep = digest ? reports.filter((reported) => findStep(edition.steps, reported.step) === step) : [];
    const seen =
      ofStep.find(({ requirement }) => `${requirement}:`.startsWith(`${id}:`)) ??
      ofStep.find(({ requirement }) => requirement === "");
    const problemCameBack = isQuoted(seen?.problemCameBack) || isQuoted(edition.problems.get(step.name)?.quote);
    if (step.kind === "command") return { step, followed: true, use: useOfCommand(step, rounds), problemCameBack };
    const followed = !seen || seen.followed === "unknown" ? undefined : seen.followed === "yes";
    const use = seen && followed && isQuoted(seen.helped) ? `"${oneLine(seen.helped)}"` : undefined;
    return { step, followed, use, problemCameBack };
  });
  return { occasion, steps };
}

function quotesIn(digest: string): (quote?: string) => boolean {
  const find = quoteFinder(digest);
  return (quote = "") => squeezed(quote).length >= MIN_QUOTE_LENGTH && find(quote) !== undefined;
}

/** pawl ran it, so no model is asked what it did. */
function useOfCommand(step: Step, rounds: Round[]): string | undefined {
  const runs = rounds.flatMap(({ commands }) =>
    [...commands.before, ...commands.after].filter(({ name }) => name === step.name),
  );
  const changed = [...new Set(runs.flatMap((ran) => ran.changed))];
  // One that fails every time may be broken itself.
  if (runs.some(({ failure }) => failure) && !runs.at(-1)?.failure) return "it caught a fault, which was then fixed";
  return changed.length > 0 ? oneLine(`it changed ${listSome(changed, 3)}`) : undefined;
}
