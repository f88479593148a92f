import { count } from "../system/text.ts";
import type { Step } from "./document.ts";
import type { Evidence } from "./ledger.ts";
import type { Proof } from "./proof.ts";
import type { Workflow } from "./workflow.ts";

/** All but a proof's verdict is only observed, on requirements that differ. */
type Standing = "on trial" | "observed useful" | "unused" | "no evidence" | Proof["verdict"];

export interface StepStanding extends Omit<Step, "typed"> {
  standing: Standing;
  evidence: string;
}

/** How many requirements it takes before anything is concluded. */
export const WINDOW = 3;

export function standingOf(workflow: Workflow, step: Step): StepStanding {
  const { name, kind, text } = step;
  const seen = workflow.evidenceOf(step);
  if (seen.proof) return { name, kind, text, standing: seen.proof.verdict, evidence: seen.proof.summary };
  const standing = workflow.trialOf(name) ? "on trial" : observedStanding(seen);
  return { name, kind, text, standing, evidence: describe(step, seen) };
}

function observedStanding({ uses, problem, followed, idle }: Evidence): Standing {
  if (uses.length > 0 || (problem?.cameBack === 0 && followed >= WINDOW)) return "observed useful";
  return idle >= WINDOW ? "unused" : "no evidence";
}

function describe({ kind }: Step, { followed, skipped, problem, uses }: Evidence): string {
  const seen = followed + skipped;
  const parts = [
    seen > 0 && `${kind === "command" ? "Run" : "Followed"} in ${followed} of ${count(seen, "requirement")}.`,
    problem &&
      `Its problem, "${problem.text}", ${problem.cameBack > 0 ? `came back ${count(problem.cameBack, "time")}` : "has not come back"}.`,
    uses.length > 0 && `Of use in ${uses.at(-1)}`,
  ];
  return parts.filter(Boolean).join(" ");
}
