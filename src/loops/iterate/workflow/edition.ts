import type { Step } from "./document.ts";
import type { WorkflowProblem } from "./ledger.ts";
import { type StepStanding, stepVerdictOf } from "./standing.ts";
import type { Workflow } from "./workflow.ts";

/** The workflow at one moment. A requirement keeps to the edition that it began with, whatever others learn meanwhile. */
export interface Edition {
  revision: number;
  steps: readonly Step[];
  standings: StepStanding[];
  /** The texts of steps that did harm or were turned down. */
  discarded: string[];
  /** What each step is meant to remove, by the step's name. */
  problems: Map<string, WorkflowProblem | undefined>;
}

export function editionOf(workflow: Workflow): Edition {
  const { steps, ledger } = workflow;
  return {
    revision: ledger.revision,
    steps,
    standings: steps.map((step) => stepVerdictOf(workflow, step)),
    discarded: ledger.discarded,
    problems: new Map(steps.map((step) => [step.name, workflow.evidenceOf(step).problem])),
  };
}
