import type { Aftermath, Matter, PastRun, Present } from "../../../command/aftermath.ts";
import type { Project } from "../../../workspace/project.ts";
import { PROGRESS_FILE } from "../report.ts";
import { type IterateFile, iterateFile, type Row } from "../result.ts";
import { approvalCommand, type Proposal, proposalNamed } from "../workflow/approval.ts";
import { describeStandings, standingsOf } from "../workflow/standing.ts";
import { openWorkflow } from "../workflow/store.ts";

export const aftermath: Aftermath = { mattersOf, presentOf };

function mattersOf(project: Project, runs: PastRun[]): Matter[] {
  const { workflow } = openWorkflow(project);
  const proposed = ({ step }: Proposal): PastRun | undefined =>
    runs.find((run) =>
      run.saved(PROGRESS_FILE, iterateFile)?.workflow.waiting.some(({ command }) => command === step.text),
    );
  return (
    workflow.ledger.waiting
      // In a ledger that someone has edited, a name may lead to another command than the one that is shown.
      .filter((proposal) => proposalNamed(workflow, proposal.step.name) === proposal)
      .map((proposal) => matterOf(proposal, proposed(proposal)?.id))
  );
}

function matterOf({ step, problem }: Proposal, run: string | undefined): Matter {
  return {
    kind: "command",
    state: "held",
    subject: step.text,
    isCode: true,
    facts: [
      ["Against", problem.text],
      ["Seen", problem.quote],
      ["Step", step.name],
    ],
    isWaiting: true,
    run,
    route: run ? `runs/${run}/workflow` : "",
    decisions: [
      {
        label: "Reject",
        question: "Reject this command?",
        effect: "pawl will not run it, nor propose it again.",
        command: ["iterate", "--reject", step.name],
        weight: "destructive",
      },
      {
        label: "Approve",
        question: "Approve this command?",
        effect: "A model wrote it. From the next `pawl iterate` on, pawl runs it in every round.",
        command: ["iterate", "--approve", step.name],
        weight: "main",
      },
    ],
  };
}

function presentOf(project: Project, run: PastRun): Present {
  const saved = run.saved(PROGRESS_FILE, iterateFile);
  if (!saved) return {};
  const requirements = run.isDriven ? saved.requirements : saved.requirements.map(atRest);
  const { workflow = saved.workflow, ending } = withAnswers(project, run, saved.workflow) ?? {};
  return { ending, files: { [PROGRESS_FILE]: { ...saved, requirements, workflow } } };
}

function atRest(row: Row): Row {
  return row.state === "building" ? { ...row, state: "open", reason: "The run ended in the middle of it." } : row;
}

/** Once the person has answered one of the run's commands, its workflow is the project's as that is now. */
function withAnswers(
  project: Project,
  { ending }: PastRun,
  left: IterateFile["workflow"],
): (Pick<Present, "ending"> & Pick<IterateFile, "workflow">) | undefined {
  if (left.waiting.length === 0) return undefined;
  const { workflow } = openWorkflow(project);
  const waiting = left.waiting.filter(({ name, command }) => proposalNamed(workflow, name)?.step.text === command);
  const answered = left.waiting.filter((held) => !waiting.includes(held));
  if (answered.length === 0) return undefined;

  const news = answered.map(({ name, command }) => {
    if (workflow.steps.some(({ text }) => text === command)) return `You have since approved the command "${name}".`;
    return `The command "${name}" ${workflow.ledger.discarded.includes(command) ? "has since been turned down" : "no longer waits"}.`;
  });
  const others = ending?.highlights?.filter((line) => !line.startsWith("Workflow: ")) ?? [];
  return {
    workflow: { steps: standingsOf(workflow), waiting, history: workflow.ledger.history },
    ending: {
      highlights: [...others, ...news, `Workflow: ${describeStandings(workflow)}`],
      next: ending?.next?.filter(({ command }) => !answered.some(({ name }) => command === approvalCommand(name))),
    },
  };
}
