import type { Run } from "../../api.ts";
import { appHighlights, appReport } from "../../app/summary.ts";
import type { Untried } from "../../app/untried.ts";
import { publishFindings } from "../../judging/publication.ts";
import { listSome, markdownTable, oneLine } from "../../system/text.ts";
import { stateOf, type Ticket } from "./backlog.ts";
import { allCriteriaOf, type Requirement } from "./requirements/requirement.ts";
import { describeManual } from "./requirements/summary.ts";
import type { IterateFields, Row } from "./result.ts";
import { describeStandings, standingsOf } from "./workflow/standing.ts";
import type { Workflow } from "./workflow/workflow.ts";

export const PROGRESS_FILE = "iterate.json";

const MAX_HIGHLIGHTS = 5;

/** A proof has none of it. */
type BuiltSoFar = Pick<IterateFields, "requirements" | "findings" | "app">;

/** Puts the workflow and the work in the result, the summary, the report and `iterate.json`. */
export function publishWorkflow(run: Run, workflow: Workflow, work: BuiltSoFar = { requirements: [] }): void {
  const { requirements, findings, app = null } = work;
  const steps = standingsOf(workflow);
  const waiting = workflow.ledger.waiting.map(({ step, problem }) => ({
    name: step.name,
    command: step.text,
    problem: problem.text,
  }));
  const { history } = workflow.ledger;
  run.fields.workflow = { steps, waiting } satisfies IterateFields["workflow"];
  run.save(PROGRESS_FILE, `${JSON.stringify({ version: 1, ...run.fields, workflow: { steps, waiting, history } })}\n`);

  if (findings) publishFindings(run, findings);
  const ofFindings = findings?.length ? { highlights: run.highlights, details: run.details } : undefined;
  const setAside = requirements.filter(({ state }) => state === "set aside");
  run.highlights = [
    ...(setAside.length > 1 ? setAside : [])
      .slice(0, MAX_HIGHLIGHTS)
      .map(({ id, reason }) => oneLine(`Requirement ${id} is set aside. ${reason}`, 300)),
    ...describeManual(requirements),
    ...appHighlights(app),
    ...(ofFindings?.highlights ?? []),
    `Workflow: ${describeStandings(workflow)}`,
  ];
  run.details = [
    requirements.length > 0 && `## Requirements\n\n${requirementsTable(requirements)}`,
    appReport(app),
    ofFindings?.details,
    `## Workflow\n\n${stepsTable(steps)}`,
    "Requirements differ, so `observed useful` and `unused` are observations. Only `pawl iterate --prove STEP` gives proof.",
    waiting.length > 0 &&
      `### Commands that wait for your approval\n\n${markdownTable(["Name", "Command", "Against"], waiting.map(Object.values))}`,
    history.length > 0 &&
      `### History\n\n${markdownTable(
        ["When", "What"],
        history.map(({ occasion, text }) => [occasion, text]),
      )}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function rowOf(requirement: Requirement, ticket?: Ticket, waitsFor: string[] = []): Row {
  const { id, title, manual, dependsOn, parent } = requirement;
  const state = stateOf(requirement, ticket);
  const reason =
    ticket?.stopReason?.reason ??
    (ticket?.untried.length ? describeUntried(ticket.untried) : null) ??
    (waitsFor.length > 0 ? `It waits for ${listSome(waitsFor)}.` : null);
  const { score = null, wasAlreadyMet } = ticket ?? {};
  const rounds = ticket ? ticket.earlierRounds + ticket.rounds.length : 0;
  return {
    id,
    title,
    done: state === "done",
    score,
    state,
    wasAlreadyMet,
    reason,
    rounds,
    criteria: allCriteriaOf(requirement),
    manual: manual?.length ? manual : undefined,
    dependsOn,
    parent,
  };
}

export function describeUntried(untried: readonly Untried[]): string {
  const points = untried.map(({ text, reason }) => `"${oneLine(text, 80)}" (${reason})`);
  return `Untried: ${listSome(points, 3)}.`;
}

function requirementsTable(rows: Row[]): string {
  return markdownTable(
    ["Id", "Requirement", "State", "Score", "Rounds", "Why not done"],
    rows.map(({ id, title, state, wasAlreadyMet, score, rounds, reason }) => [
      id,
      oneLine(title),
      wasAlreadyMet ? `${state}, already met` : state,
      `${score ?? ""}`,
      `${rounds || ""}`,
      reason ?? "",
    ]),
  );
}

function stepsTable(steps: ReturnType<typeof standingsOf>): string {
  return markdownTable(
    ["Step", "What it says", "Standing", "Evidence"],
    steps.map(({ name, kind, text, standing, evidence, isLeftOut }) => [
      name,
      kind === "command" ? `$ ${text}` : text,
      isLeftOut ? `${standing}; left out on trial` : standing,
      evidence,
    ]),
  );
}
