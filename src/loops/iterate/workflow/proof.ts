import type { Step } from "./document.ts";
import type { Proof } from "./ledger.ts";
import type { Workflow } from "./workflow.ts";

/** A harmful step is removed, unless it is the only one. A trial ends when a proof has said more than it could. */
export function settleProof(workflow: Workflow, step: Step, proof: Proof, occasion: string): void {
  const { ledger } = workflow;
  const isRemoved = proof.verdict === "harmful" && workflow.steps.length > 1;
  const evidence = workflow.evidenceOf(step);
  // Trials that show nothing take nothing from earlier ones that did.
  if (proof.verdict !== "not shown to help" || evidence.proof?.verdict !== "needed") evidence.proof = proof;
  if (proof.verdict === "needed") ledger.trials = ledger.trials.filter(({ name }) => name !== step.name);
  if (isRemoved) {
    workflow.place(step.name, null, null);
    workflow.discard(step);
  }
  workflow.record(
    occasion,
    `"${step.name}" is ${proof.verdict}${isRemoved ? ", and was removed" : ""}. ${proof.summary}`,
  );
}
