import { appendFileSync, cpSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder, makePrivateFolder, removeFolder, stateFolder } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import type { Project } from "../../workspace/project.ts";

/** A plain folder has no git to clean it. */
export function backupsFolder({ gitDir, home }: Project): string | undefined {
  // A new clone in the same place is another project, with none of the runs' branches.
  const repository = gitDir && statSync(gitDir, { throwIfNoEntry: false })?.ino;
  return gitDir && join(stateFolder(), "runs", shortHash(`${repository} ${home}`));
}

/** A copy of a run's records, less its transcripts, where `git clean` does not reach. */
export class Backup {
  constructor(
    private readonly original: string,
    private readonly copy: string | undefined,
  ) {}

  /** Until then, and after `remove`, nothing is copied. */
  start(): void {
    const { copy } = this;
    if (copy) attempt(() => makePrivateFolder(copy));
    for (const name of listFolder(this.original)) if (name !== "transcripts") this.update(name);
  }

  /** Copies a file or folder of the records again. */
  update(name: string): void {
    this.ifStarted((copy) => cpSync(join(this.original, name), join(copy, name), { recursive: true }));
  }

  append(name: string, text: string): void {
    this.ifStarted((copy) => appendFileSync(join(copy, name), text));
  }

  /** Where a file's copy is, or would be. */
  pathOf(name: string): string | undefined {
    return this.copy && join(this.copy, name);
  }

  /** Puts back whatever is missing from the records. */
  restore(): void {
    this.ifStarted((copy) => cpSync(copy, this.original, { recursive: true, force: false }));
  }

  remove(): void {
    this.ifStarted(removeFolder);
  }

  private ifStarted(act: (copy: string) => void): void {
    const { copy } = this;
    if (copy && existsSync(copy)) attempt(() => act(copy));
  }
}

function attempt(write: () => void): void {
  try {
    write();
  } catch {
    // A run is correct without its backup.
  }
}
