import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/atomic.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder, readText } from "../../system/files.ts";
import type { Entry } from "../events.ts";
import type { Records } from "./records.ts";

const MAX_NOTE_LENGTH = 2000;

/** Only a run's driver writes its journal, so a note waits in a file of its own. */
export function leaveNote(records: Records, text: string): void {
  if (text.trim() === "" || text.length > MAX_NOTE_LENGTH) {
    throw new PawlError(
      "usage",
      `A note takes 1 to ${MAX_NOTE_LENGTH} characters, and this one has ${text.trim().length}.`,
    );
  }
  mkdirSync(inbox(records), { recursive: true });
  writeAtomically(join(inbox(records), `${Date.now()}-${process.pid}.txt`), text.trim());
  records.backup.update("notes");
}

/** The notes that the journal does not show as delivered, oldest first. */
export function unreadNotes(records: Records, entries: readonly Entry[]): { file: string; text: string }[] {
  const files = listFolder(inbox(records)).filter((file) => file.endsWith(".txt"));
  if (files.length === 0) return [];
  const delivered = new Set(entries.flatMap((entry) => (entry.type === "steered" ? entry.files : [])));
  return files
    .filter((file) => !delivered.has(file))
    .map((file) => ({ file, text: readText(join(inbox(records), file)).slice(0, MAX_NOTE_LENGTH) }));
}

function inbox(records: Records): string {
  return join(records.folder, "notes");
}
