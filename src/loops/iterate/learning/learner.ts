import type { NextCommand, Run, Task } from "../../../api.ts";
import { oneLine } from "../../../system/text.ts";
import { approvalCommand } from "../workflow/approval.ts";
import { editionOf } from "../workflow/edition.ts";
import { proposeEdit } from "../workflow/edits.ts";
import { countShowing, observe } from "../workflow/observation.ts";
import { saveWorkflowFiles, workflowPath } from "../workflow/store.ts";
import { Workflow, type WorkflowFiles } from "../workflow/workflow.ts";
import { type BuildRecord, hadTrouble, showingOf } from "./build-record.ts";
import type { Consultation, OptimizerAdvice } from "./optimizer.ts";

/** Keeps a run's workflow, and writes what is learned of it in the project, where the next run finds it. */
export class Learner {
  readonly workflow: Workflow;
  /** As pawl last read or wrote them. */
  private known: WorkflowFiles;
  private readonly unread: BuildRecord[] = [];

  constructor(
    private readonly run: Run,
    files: WorkflowFiles,
  ) {
    this.workflow = new Workflow("workflow.md", files);
    this.known = files;
  }

  /** Counts a requirement. Returns what the optimizer is to read, if there was trouble or a trial has ended. */
  async count(key: string, record: BuildRecord): Promise<Consultation | undefined> {
    const { occasion, edition, isResumed } = record;
    const hasEndedTrial = !isResumed && countShowing(this.workflow, occasion, edition.revision, showingOf(record));
    if (!isResumed || hadTrouble(record)) this.unread.push(record);
    await this.save(`${key}/counted`);
    return hasEndedTrial || hadTrouble(record) ? this.takeUnread(key) : undefined;
  }

  takeUnread(key: string): Consultation | undefined {
    const records = this.unread.splice(0);
    return records.length > 0 ? { key, records, edition: editionOf(this.workflow) } : undefined;
  }

  async learn({ key, occasion, observations, edits, unfounded }: OptimizerAdvice): Promise<void> {
    const { run, workflow } = this;
    observe(workflow, observations);
    const refused = [
      ...unfounded.map((edit) => ({ edit, why: "its quote is not in the round's record" })),
      ...edits.map((edit) => ({ edit, why: proposeEdit(workflow, edit, occasion) })),
    ].filter(({ why }) => why);
    for (const [index, { edit, why }] of refused.entries()) {
      const text = `The optimizer's edit (${edit.action} "${oneLine(edit.step, 40)}") was refused: ${why}.`;
      run.tell(`${key}/refused/${index}`, "info", text);
    }
    await this.save(key);
  }

  async save(key: string): Promise<void> {
    const { run, workflow } = this;
    const { files } = workflow;
    for (const [index, news] of workflow.takeNews().entries()) {
      run.tell(`${key}/workflow/${index}`, "info", `Workflow: ${news}`);
    }
    run.save("workflow.md", files.document, { isVerbatim: true });
    run.save("workflow.json", files.ledger);
    if (await run.step(`${key}/workflow`, saveWorkflowTask, { known: this.known, files })) this.known = files;
    else {
      const text =
        "The workflow has been edited since the run began, so it stays as it is. The run's own is in its folder.";
      run.tell("workflow/edited", "warning", text);
    }
  }

  nextCommands(): NextCommand[] {
    return this.workflow.ledger.waiting.map(({ step }) => ({
      command: approvalCommand(step.name),
      purpose: `have pawl run this in every round: ${step.text}`,
    }));
  }
}

const saveWorkflowTask: Task<{ known: WorkflowFiles; files: { document: string; ledger: string } }, boolean> = {
  name: "save-workflow",
  run: async ({ known, files }, { project }) => saveWorkflowFiles(workflowPath(project.home), known, files),
};
