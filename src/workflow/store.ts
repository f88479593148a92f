import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readText } from "../system/files.ts";
import { ledgerBeside, type WorkflowFiles } from "./workflow.ts";

const MAX_DOCUMENT_BYTES = 16 * 1024;

export function workflowPath(projectHome: string): string {
  return join(projectHome, ".pawl", "workflow.md");
}

export function loadWorkflowFiles(path: string): WorkflowFiles {
  const read = (file: string, maxBytes?: number): string | null => (existsSync(file) ? readText(file, maxBytes) : null);
  return { document: read(path, MAX_DOCUMENT_BYTES), ledger: read(ledgerBeside(path)) };
}

/** Writes `next`, unless someone else has changed the steps since they read as `known`. Says whether it did. */
export function saveWorkflowFiles(
  path: string,
  known: string | null,
  next: { document: string; ledger: string },
): boolean {
  const written = existsSync(path) ? readFileSync(path, "utf8") : null;
  const current = written?.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n") ?? null;
  if (current !== known && current !== next.document) return false;
  mkdirSync(dirname(path), { recursive: true });
  if (current !== next.document) {
    writeFileAtomic.sync(path, written?.includes("\r\n") ? next.document.replaceAll("\n", "\r\n") : next.document);
  }
  writeFileAtomic.sync(ledgerBeside(path), next.ledger);
  return true;
}
