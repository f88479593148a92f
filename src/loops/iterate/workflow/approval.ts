import { PawlError } from "../../../system/errors.ts";
import { shellWord } from "../../../system/shell.ts";
import { listSome, oneLine } from "../../../system/text.ts";
import { MAX_STEPS, nameFrom, unusedName } from "./document.ts";
import type { Workflow } from "./workflow.ts";

export type Proposal = Workflow["ledger"]["waiting"][number];

/** The person's answer to a command that waits. */
export function answer(workflow: Workflow, wanted: string, isApproved: boolean): void {
  const { ledger } = workflow;
  const proposal = proposalNamed(workflow, wanted);
  if (!proposal) {
    const names = listSome(ledger.waiting.map(({ step }) => step.name));
    throw new PawlError("usage", `No command "${oneLine(wanted)}" waits for approval.`, names && `These do: ${names}.`);
  }
  if (isApproved && workflow.steps.length >= MAX_STEPS) {
    throw new PawlError("usage", `The workflow has ${MAX_STEPS} steps, which is the most.`, "Remove one first.");
  }
  const step = { ...proposal.step, name: unusedName(proposal.step.name, workflow.steps) };
  ledger.waiting = ledger.waiting.filter((other) => other !== proposal);
  if (isApproved) workflow.putOnTrial(step.name, step, proposal.after, proposal.problem);
  else workflow.discard(step);
  workflow.record("by hand", `${isApproved ? "Approved, on trial" : "Rejected"}: "${step.name}", \`${step.text}\``);
}

export function proposalNamed({ ledger }: Workflow, wanted: string): Proposal | undefined {
  return ledger.waiting.find(({ step }) => step.name === nameFrom(wanted));
}

export function approvalCommand(name: string): string {
  return `pawl iterate --approve ${shellWord(name)}`;
}
