import { z } from "zod";
import type { Role, Run } from "../../../api.ts";
import { quoteFinder, squeezed } from "../../../judging/quote.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import type { Job } from "../job/job.ts";
import type { Round } from "../job/round.ts";
import { findStep, MAX_STEPS, type Step } from "../workflow/document.ts";
import type { Edition } from "../workflow/edition.ts";
import { MAX_STEP_LENGTH, type WorkflowEdit } from "../workflow/edits.ts";
import type { Observation, StepObservation } from "../workflow/observation.ts";
import type { StepStanding } from "../workflow/standing.ts";
import { digestOfRounds, redactTask } from "./digest.ts";
import prompt from "./optimizer.md";

interface OptimizerFacts {
  steps: (StepStanding & { problem: string })[];
  discarded: string[];
  requirement: string;
  digest: string;
  maxEdits: number;
  maxSteps: number;
  maxLength: number;
}

/** What the building of one requirement has to teach. */
export interface OptimizerAdvice {
  observation: Observation;
  edits: WorkflowEdit[];
  /** Edits whose quote is not in the digest. */
  unfounded: WorkflowEdit[];
}

export const optimizerRole: Role<OptimizerFacts> = { name: "optimizer", access: "read", prompt };

const MAX_EDITS = 2;
/** A word or two can be found in any text. */
const MIN_QUOTE_LENGTH = 8;

const text = z.string().default("");
const stepReport = z.object({
  step: z.string(),
  followed: z.enum(["yes", "no", "unknown"]).default("unknown"),
  helped: text,
  problemCameBack: text,
});
const edit = z.object({
  action: z.enum(["add", "change", "remove", "reorder"]),
  step: text,
  kind: z.enum(["instruction", "command"]).default("instruction"),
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

/** Has the optimizer read the digest of a requirement's rounds, and keeps only what it can quote from that. */
export async function consult(
  run: Run,
  { key, spec }: Job,
  edition: Edition,
  rounds: Round[],
): Promise<OptimizerAdvice> {
  const digest = await run.read(`${key}/digest`, redactTask, digestOfRounds(rounds));
  const facts = {
    steps: edition.standings.map((step) => ({ ...step, problem: edition.problems.get(step.name)?.text ?? "" })),
    discarded: edition.discarded,
    requirement: oneLine(`${spec.brief.id}: ${spec.brief.title}`),
    digest,
    maxEdits: MAX_EDITS,
    maxSteps: MAX_STEPS,
    maxLength: MAX_STEP_LENGTH,
  };
  const answer = await run.ask(`${key}/optimize`, optimizerRole, facts, null, reply);

  const find = quoteFinder(digest);
  const isQuoted = (quote = ""): boolean => squeezed(quote).length >= MIN_QUOTE_LENGTH && find(quote) !== undefined;
  const steps = edition.steps.map((step): StepObservation => {
    const seen = answer.steps.find((reported) => findStep(edition.steps, reported.step) === step);
    const problemCameBack = isQuoted(seen?.problemCameBack) || isQuoted(edition.problems.get(step.name)?.quote);
    if (step.kind === "command") return { step, followed: true, use: useOfCommand(step, rounds), problemCameBack };
    const followed = !seen || seen.followed === "unknown" ? undefined : seen.followed === "yes";
    const use = seen && followed && isQuoted(seen.helped) ? `"${oneLine(seen.helped)}"` : undefined;
    return { step, followed, use, problemCameBack };
  });
  const edits = answer.edits
    .slice(0, MAX_EDITS)
    .map(
      ({ problem, quote, ...rest }): WorkflowEdit => ({ ...rest, problem: { text: problem.trim() || quote, quote } }),
    );
  return {
    observation: {
      occasion: `requirement ${spec.brief.id} of run ${run.id}`,
      revision: edition.revision,
      showing: {
        setbacks: rounds.filter(({ faults }) => faults.length > 0).length,
        firstScore: rounds.find(({ scoring }) => scoring)?.scoring?.score ?? null,
      },
      steps,
    },
    edits: edits.filter(({ problem }) => isQuoted(problem.quote)),
    unfounded: edits.filter(({ problem }) => !isQuoted(problem.quote)),
  };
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
