import { count } from "../../../system/text.ts";
import type { Step } from "./document.ts";
import type { Proof, StepEvidence } from "./ledger.ts";
import type { Workflow } from "./workflow.ts";

/** All but a proof's verdict is only observed, on requirements that differ. */
type StepVerdict = "on trial" | "observed useful" | "unused" | "no evidence" | Proof["verdict"];

export interface StepStanding extends Omit<Step, "typed"> {
  standing: StepVerdict;
  evidence: string;
}

/** How many requirements it takes before anything is concluded. */
export const WINDOW = 3;

/** Of the steps in the list, and then of those that it is going without on trial. */
export function standingsOf(workflow: Workflow): (StepStanding & { isLeftOut: boolean })[] {
  const leftOut = workflow.leftOut.map((step) => {
    const seen = workflow.evidenceOf(step);
    const { name, kind, text } = step;
    return { name, kind, text, standing: observedStanding(seen), evidence: describe(step, seen), isLeftOut: true };
  });
  return [...workflow.steps.map((step) => ({ ...stepVerdictOf(workflow, step), isLeftOut: false })), ...leftOut];
}

/** `plan (unused, left out), verify (needed)` */
export function describeStandings(workflow: Workflow): string {
  return standingsOf(workflow)
    .map(({ name, standing, isLeftOut }) => `${name} (${standing}${isLeftOut ? ", left out" : ""})`)
    .join(", ");
}

export function stepVerdictOf(workflow: Workflow, step: Step): StepStanding {
  const { name, kind, text } = step;
  const seen = workflow.evidenceOf(step);
  if (seen.proof) return { name, kind, text, standing: seen.proof.verdict, evidence: seen.proof.summary };
  const standing = workflow.trialOf(name) ? "on trial" : observedStanding(seen);
  return { name, kind, text, standing, evidence: describe(step, seen) };
}

function observedStanding({ uses, problem, followed, idle }: StepEvidence): StepVerdict {
  if (uses.length > 0 || (problem?.cameBack === 0 && followed >= WINDOW)) return "observed useful";
  return idle >= WINDOW ? "unused" : "no evidence";
}

function describe({ kind }: Step, { followed, skipped, problem, uses }: StepEvidence): string {
  const seen = followed + skipped;
  const parts = [
    seen > 0 && `${kind === "command" ? "Run" : "Followed"} in ${followed} of ${count(seen, "requirement")}.`,
    problem && describeProblem(problem, followed),
    uses.length > 0 && `Of use in ${uses.at(-1)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** That a problem has stayed away says nothing of a step that has not been followed yet. */
function describeProblem({ text, cameBack }: NonNullable<StepEvidence["problem"]>, followed: number): string {
  const problem = `"${text.replace(/\.$/, "")}"`;
  if (cameBack > 0) return `Its problem, ${problem}, came back ${count(cameBack, "time")}.`;
  return followed > 0 ? `Its problem, ${problem}, has not come back.` : `It is meant to remove ${problem}.`;
}
