import type { Printout } from "../../../command/request.ts";
import { PawlError } from "../../../system/errors.ts";
import { oneLine } from "../../../system/text.ts";
import { locateProject } from "../../../workspace/project.ts";
import type { IterateOptions } from "../command.ts";
import { answer } from "../workflow/approval.ts";
import { openWorkflow, saveWorkflowFiles, workflowPath } from "../workflow/store.ts";

/** `--approve` and `--reject`. */
export async function answerProposal(typed: string[], { approve, reject, dryRun }: IterateOptions): Promise<Printout> {
  if (typed.length > 0 || dryRun) {
    throw new PawlError("usage", "--approve and --reject go alone.", "Build with a second command.");
  }
  const project = await locateProject(process.cwd());
  const { files, workflow } = openWorkflow(project);
  if (approve !== undefined) answer(workflow, approve, true);
  if (reject !== undefined) answer(workflow, reject, false);
  if (!saveWorkflowFiles(workflowPath(project.home), files, workflow.files)) {
    throw new PawlError("surroundings", "The workflow was changed by something else just now.", "Try again.");
  }
  const news = workflow.takeNews();
  const lines = news.map((line) => oneLine(line, 600));
  return { kind: "printout", text: lines.join("\n"), json: { status: "done", reason: news.join(" ") } };
}
