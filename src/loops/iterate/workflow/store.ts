import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../../system/atomic.ts";
import { readText } from "../../../system/files.ts";
import type { Project } from "../../../workspace/project.ts";
import { ledgerBeside, Workflow, type WorkflowFiles } from "./workflow.ts";

const MAX_DOCUMENT_BYTES = 16 * 1024;

export function openWorkflow(project: Project): { files: WorkflowFiles; workflow: Workflow } {
  const path = workflowPath(project.home);
  const files = loadWorkflowFiles(path);
  return { files, workflow: new Workflow(path, files) };
}

export function workflowPath(projectHome: string): string {
  return join(projectHome, ".pawl", "workflow.md");
}

export function loadWorkflowFiles(path: string): WorkflowFiles {
  const read = (file: string, maxBytes?: number): string | null => (existsSync(file) ? readText(file, maxBytes) : null);
  return { document: read(path, MAX_DOCUMENT_BYTES), ledger: read(ledgerBeside(path)) };
}

/** Writes `next`, unless someone else has changed either file since they read as `known`. Says whether it did. */
export function saveWorkflowFiles(
  path: string,
  known: WorkflowFiles,
  next: Record<keyof WorkflowFiles, string>,
): boolean {
  const files = [
    { path, known: known.document, next: next.document },
    { path: ledgerBeside(path), known: known.ledger, next: next.ledger },
  ].map((file) => {
    const written = existsSync(file.path) ? readFileSync(file.path, "utf8") : null;
    return { ...file, written, current: written?.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n") ?? null };
  });
  // A step may run twice, and then finds its own writing.
  const stale = files.filter((file) => file.current !== file.next);
  if (stale.some((file) => file.current !== file.known)) return false;
  mkdirSync(dirname(path), { recursive: true });
  for (const file of stale) {
    writeAtomically(file.path, file.written?.includes("\r\n") ? file.next.replaceAll("\n", "\r\n") : file.next);
  }
  return true;
}
