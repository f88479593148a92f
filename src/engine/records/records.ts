import { randomInt } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/atomic.ts";
import { PawlError } from "../../system/errors.ts";
import { isWithin, listFolder, makePrivateFolder, removeFolder, stateFolder } from "../../system/files.ts";
import { uniqueName } from "../../system/names.ts";
import { listSome } from "../../system/text.ts";
import type { Project } from "../../workspace/project.ts";
import { Backup, backupsFolder } from "./backup.ts";

/** Where one run's records are, in `.pawl/runs/`. */
export class Records {
  readonly folder: string;
  readonly journal: string;
  readonly report: string;
  readonly backup: Backup;

  constructor(
    readonly project: Project,
    readonly run: string,
    private readonly parent: string = runsFolder(project),
  ) {
    this.folder = join(parent, run);
    this.journal = join(this.folder, "journal.jsonl");
    this.report = join(this.folder, "report.md");
    const backups = parent === runsFolder(project) ? backupsFolder(project) : undefined;
    this.backup = new Backup(this.folder, backups && join(backups, run));
  }

  /** Ids sort by their start, and their last characters are enough to name one. */
  static forNewRun(project: Project, parent?: string): Records {
    const [date, time, ms] = new Date().toISOString().replace(/[-:Z]/g, "").split(/[T.]/);
    const salt = randomInt(36 ** 2)
      .toString(36)
      .padStart(2, "0");
    return new Records(project, `${date}-${time}-${ms}${salt}`, parent);
  }

  /** Oldest first. Those that something has removed from the project are put back. */
  static all(project: Project, isListed = ({ journal }: Records): boolean => existsSync(journal)): Records[] {
    const backups = backupsFolder(project);
    for (const run of backups ? listFolder(backups) : []) {
      const records = new Records(project, run);
      if (!existsSync(records.journal)) records.create();
    }
    return listFolder(runsFolder(project))
      .map((run) => new Records(project, run))
      .filter(isListed);
  }

  /** Those whose id is this one, or starts or ends so. */
  static fitting(all: Records[], id: string): Records[] {
    return all.filter(({ run }) => run.startsWith(id) || run.endsWith(id));
  }

  /** The one run that fits this id; without one, the newest that is eligible. */
  static find(project: Project, id: string | undefined, isEligible = (_: Records): boolean => true): Records {
    const all = Records.all(project);
    const found = id === undefined ? [all.findLast(isEligible) ?? all.at(-1) ?? []].flat() : Records.fitting(all, id);
    if (found.length > 1)
      throw new PawlError("usage", `"${id}" fits ${listSome(found.map(({ run }) => run))}.`, "Give more of the id.");
    if (found[0]) return found[0];
    if (all.length > 0)
      throw new PawlError("usage", `There is no run "${id}" in ${project.home}.`, "`pawl runs` lists them.");
    throw new PawlError("usage", `There is no run in ${project.home} yet.`, 'Start one with `pawl goal "…"`.');
  }

  /** Where the run cannot do without writing. */
  get foldersWritten(): string[] {
    return [this.folder, stateFolder()];
  }

  create(): void {
    makePrivateFolder(this.folder);
    const ignoreFile = join(this.parent, ".gitignore");
    // Never written over: a crash in between would show every run's records to git.
    if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) writeFileSync(ignoreFile, "*\n");
    if (!existsSync(this.journal)) this.backup.restore();
  }

  remove(): void {
    this.backup.remove();
    removeFolder(this.folder);
  }

  /** Writes one of a loop's own files. */
  save(name: string, text: string): void {
    this.create();
    writeAtomically(this.pathOfSaved(name), text, { sync: false });
    this.backup.update(name);
  }

  saved(name: string): string | null {
    const path = this.pathOfSaved(name);
    return existsSync(path) ? readFileSync(path, "utf8") : null;
  }

  /** A step's own folder, for its prompt and output. */
  transcripts(key: string): string {
    return join(this.folder, "transcripts", uniqueName(key));
  }

  private pathOfSaved(name: string): string {
    const path = join(this.folder, name);
    if (isWithin(this.folder, path) && path !== this.journal) return path;
    throw new PawlError(
      "usage",
      `A loop cannot save a file as "${name}".`,
      "Give it a name of its own, such as notes.md.",
    );
  }
}

function runsFolder(project: Project): string {
  return join(project.home, ".pawl", "runs");
}
