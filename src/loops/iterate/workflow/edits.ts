import { oneLine } from "../../../system/text.ts";
import { asInstruction, findStep, MAX_STEPS, nameFrom, type Step, unusedName } from "./document.ts";
import type { WorkflowProblem } from "./ledger.ts";
import type { Workflow } from "./workflow.ts";

/** All that an optimizer can ask for. The checks, the rubric, the target and the limits are not within its reach. */
export interface WorkflowEdit {
  action: "add" | "change" | "remove" | "reorder";
  /** The name of the step; for `add`, of the new one. */
  step: string;
  kind: Step["kind"];
  text: string;
  /** The step that it is to follow, or `start`. Anything else is the end. */
  after: string;
  problem: WorkflowProblem;
}

export const MAX_STEP_LENGTH = 300;
/** With more at once, nothing could be told about any of them. */
export const MAX_ON_TRIAL = 3;
const MAX_WAITING = 3;

/** Makes an edit, on trial; a command only once the person has approved it. Returns why not, if it is refused. */
export function proposeEdit(workflow: Workflow, edit: WorkflowEdit, occasion: string): string | undefined {
  const old = edit.action === "add" ? undefined : findStep(workflow.steps, edit.step);
  const refusal = whyNot(workflow, edit, old);
  if (refusal) return refusal;

  const problem = { text: asInstruction(edit.problem.text, 200), quote: oneLine(edit.problem.quote, 200) };
  const after = /^(start|0)$/i.test(edit.after) ? null : (findStep(workflow.steps, edit.after)?.name ?? "");
  const { name } = old ?? { name: unusedName(nameFrom(edit.step || edit.text), namesInUse(workflow)) };
  const text = edit.kind === "command" ? edit.text.trim() : asInstruction(edit.text, MAX_STEP_LENGTH);
  const step = { name, kind: edit.kind, text };
  const why = `against: ${problem.text}`;

  if (!old && step.kind === "command") {
    workflow.ledger.waiting.push({ step, after, problem });
    workflow.record(occasion, `The command \`${text}\` waits for your approval as "${name}", ${why}`);
  } else if (!old || edit.action === "change") {
    workflow.putOnTrial(name, step, old ? workflow.predecessorOf(name) : after, problem);
    workflow.record(occasion, `${old ? "Changed" : "Added"} "${name}" on trial, ${why}`);
  } else {
    workflow.putOnTrial(name, edit.action === "remove" ? null : old, after, problem);
    workflow.record(occasion, `${edit.action === "remove" ? "Removed" : "Moved"} "${name}" on trial, ${why}`);
  }
  return undefined;
}

function whyNot(workflow: Workflow, edit: WorkflowEdit, old: Step | undefined): string | undefined {
  const { steps, ledger } = workflow;
  const { action, kind, text } = edit;
  if (action !== "add") {
    if (!old) return "there is no such step";
    if (old.kind === "command" || (action === "change" && kind === "command"))
      return "only you may change what pawl runs";
    if (workflow.trialOf(old.name)) return "that step is on trial";
    if (workflow.evidenceOf(old).proof?.verdict === "needed") return "that step has been proven to be needed";
    if (action === "remove" && steps.length === 1) return "it is the only step";
  }
  if (action === "add" || action === "change") {
    const isSame = (other: string): boolean => other.toLowerCase() === oneLine(text, MAX_STEP_LENGTH).toLowerCase();
    if (!oneLine(text) || text.length > MAX_STEP_LENGTH) return `a step takes 1 to ${MAX_STEP_LENGTH} characters`;
    if (namesInUse(workflow).some((step) => isSame(step.text))) return "that step is there already";
    if (ledger.discarded.some(isSame)) return "that step has been discarded before";
  }
  if (action === "add" && kind === "command") {
    // What the person approves must be what they were shown, and what the file gives back.
    if (oneLine(text, MAX_STEP_LENGTH) !== text.trim() || text.includes("<!--")) return "a command is one plain line";
    return ledger.waiting.length >= MAX_WAITING ? `${MAX_WAITING} commands wait for approval already` : undefined;
  }
  // A removal that is reverted needs its place back.
  if (action === "add" && steps.length + workflow.leftOut.length >= MAX_STEPS)
    return `the list is at its cap of ${MAX_STEPS} steps`;
  return ledger.trials.length >= MAX_ON_TRIAL ? `${MAX_ON_TRIAL} edits are on trial already` : undefined;
}

function namesInUse({ steps, leftOut, ledger }: Workflow): Step[] {
  return [...steps, ...leftOut, ...ledger.waiting.map(({ step }) => step)];
}
