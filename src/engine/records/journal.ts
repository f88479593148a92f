import { appendFileSync, closeSync, existsSync, fdatasyncSync, openSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { writeAtomically } from "../../system/atomic.ts";
import { makePrivateFolder } from "../../system/files.ts";
import type { Entry } from "../events.ts";
import type { Backup } from "./backup.ts";
import { type Damage, damageOf } from "./damage.ts";
import { readJournal } from "./read-journal.ts";
import { sealed } from "./seal.ts";

/** The append-only record of a run. Only the process that holds the run's lock opens it. */
export class Journal {
  readonly entries: Entry[];
  /** Whether lines that pawl did not write were found, and set aside, on opening. */
  readonly hadForeignLines: boolean;
  /** What was found on opening. With a copy it has been mended, and without one the journal now ends before it. */
  readonly damage: Damage | undefined;
  private readonly lines: string[];
  /** The file as our last write left it. */
  private fingerprint: string;

  /** `beforeLoss` may throw, to leave as it is a journal that cannot be mended. */
  constructor(
    private readonly path: string,
    private readonly backup?: Backup,
    beforeLoss?: (damage: Damage) => void,
  ) {
    const found = readJournal(path);
    this.damage = damageOf({ journal: path, backup }, found.breach);
    if (this.damage && !this.damage.copy) beforeLoss?.(this.damage);
    const { entries, lines } = this.damage?.copy ? readJournal(this.damage.copy) : found;
    this.entries = entries;
    this.lines = lines;
    this.hadForeignLines = found.foreign.length > 0;
    if (this.hadForeignLines) appendFileSync(`${path}.rejected`, text(found.foreign));
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (this.damage || (size !== undefined && size !== Buffer.byteLength(text(lines)))) this.rewrite();
    this.fingerprint = this.currentFingerprint();
    backup?.update(basename(path));
  }

  /** With `sync`, the entry and all before it survive a power cut. */
  append(entry: Entry, { sync }: { sync: boolean }): void {
    const line = sealed(JSON.stringify(entry), this.lines.at(-1));
    const file = openSync(this.path, "a");
    try {
      appendFileSync(file, `${line}\n`);
      if (sync) fdatasyncSync(file);
    } finally {
      closeSync(file);
    }
    this.backup?.append(basename(this.path), `${line}\n`);
    this.lines.push(line);
    this.entries.push(entry);
    this.fingerprint = this.currentFingerprint();
  }

  /** Puts the file back if anything else has changed or removed it, and says whether it had to. */
  repair(): boolean {
    if (this.currentFingerprint() === this.fingerprint) return false;
    const isIntact = existsSync(this.path) && readFileSync(this.path, "utf8") === text(this.lines);
    if (!isIntact) this.rewrite();
    this.fingerprint = this.currentFingerprint();
    return !isIntact;
  }

  private rewrite(): void {
    makePrivateFolder(dirname(this.path));
    writeAtomically(this.path, text(this.lines));
  }

  private currentFingerprint(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return `${stats?.ino}/${stats?.size}/${stats?.ctimeMs}`;
  }
}

function text(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
