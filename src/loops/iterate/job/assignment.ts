import type { Assignment } from "../../../api.ts";
import { type Scoring, shortfallsOf } from "../../../judging/scorer.ts";
import { fillTemplate } from "../../../system/template.ts";
import { oneLine } from "../../../system/text.ts";
import type { Bar } from "../input.ts";
import type { Rework } from "../trunk.ts";
import type { Step } from "../workflow/document.ts";
import template from "./assignment.md";
import type { Brief } from "./brief.ts";
import { type CommandRun, isBeforeBuilder } from "./commands.ts";
import { criteriaOf } from "./grading.ts";
import type { Round } from "./round.ts";

/** What stays the same through the rounds of one requirement. */
export interface JobSpec {
  brief: Brief;
  bar: Bar;
  steps: readonly Step[];
  /** Starts the lines that tell of it, where other jobs run beside it. */
  label: string | undefined;
}

interface Situation {
  last: Round | undefined;
  /** Of the files that the builder starts from. */
  scoring: Scoring | undefined;
  /** The workflow's commands that have just run, ahead of the builder. */
  commands: CommandRun[];
  rework: Rework | undefined;
}

/** What a builder is told of its requirement, the workflow, and what was wrong with the last attempt. */
export function assignmentOf(spec: JobSpec, { last, scoring, commands, rework }: Situation): Assignment {
  const { brief, bar, steps, label } = spec;
  const facts = {
    brief,
    rubric: bar.rubric.map(({ text }) => oneLine(text, 300)),
    steps: steps.map((step) => ({ ...step, isBefore: isBeforeBuilder(steps, step) })),
    failedCommands: [...commands, ...(last?.commands.after ?? [])].filter(({ failure }) => failure !== ""),
    clash: rework ?? null,
  };
  // Of a round that was scored, the shortfalls say more than the faults.
  const faults = last && !last.scoring ? last.faults : [];
  return {
    objective: `${brief.id}: ${brief.title}`,
    label,
    context: fillTemplate(template, facts),
    missing: [...faults, ...(scoring ? shortfallsOf(criteriaOf(brief, bar), scoring) : [])],
    findings: scoring?.findings.filter(({ isVerified }) => isVerified),
  };
}
