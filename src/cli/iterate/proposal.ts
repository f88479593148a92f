import { openWorkflow } from "../../library/iterate/proof.ts";
import { answer } from "../../loops/iterate/workflow/approval.ts";
import { saveWorkflowFiles, workflowPath } from "../../loops/iterate/workflow/store.ts";
import { PawlError } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { locateProject } from "../../workspace/project.ts";

interface AnswerFlags {
  approve?: string;
  reject?: string;
  dryRun?: boolean;
  json?: boolean;
}

/** `--approve` and `--reject`. */
export async function answerProposal(typed: string[], { approve, reject, json, dryRun }: AnswerFlags): Promise<number> {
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
  console.log(json ? JSON.stringify({ status: "done", reason: news.join(" ") }) : lines.join("\n"));
  return 0;
}
