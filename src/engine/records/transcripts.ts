import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, MEGABYTE } from "../../system/files.ts";
import type { Secrets } from "../../system/redact.ts";

/** Only a flood of output grows past this. What pawl passes on of it is masked on its own way out. */
const MAX_BYTES = 32 * MEGABYTE;

/** Masks what a step's processes have printed. A folder among it holds a trial's work, which has yet to be graded. */
export function maskTranscripts(folder: string, secrets: Secrets): void {
  for (const path of listFolder(folder).map((name) => join(folder, name))) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_BYTES) continue;
    const text = readFileSync(path, "utf8");
    const masked = secrets.mask(text);
    if (masked !== text) writeFileSync(path, masked);
  }
}
