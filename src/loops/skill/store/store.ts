import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeAtomically } from "../../../system/atomic.ts";
import { hasCode, PawlError } from "../../../system/errors.ts";
import { MEGABYTE, stateFolder } from "../../../system/files.ts";
import { readVersioned } from "../../../system/version.ts";
import { type Candidate, candidateSchema, skillFile } from "../result.ts";
import { contentId, type Files, readFiles, writeFiles } from "../source/files.ts";
import type { Skill } from "../source/skill.ts";

const VERSION = 1;

const catalogue = z.object({
  format: z.literal(VERSION),
  candidates: z.array(candidateSchema),
  /** The candidates that are in the skill, oldest first. */
  adopted: z.array(candidateSchema),
  /** The ids of those that the person has turned down. */
  rejected: z.array(z.string()).default([]),
});

type Catalogue = z.output<typeof catalogue>;

const FORMAT = {
  schema: catalogue,
  version: VERSION,
  versionField: "format",
  maxBytes: MEGABYTE,
  remedy: "Restore it, or delete it to forget the skill's saved candidates.",
};

const evidence = z.object({
  /** The id of all else that its pairs depended on. */
  conditions: z.string(),
  finalists: z.int().min(1),
  /** Whether its last run brought it nearer to a proof. */
  isRising: z.boolean(),
  pairs: skillFile.shape.gates.element.shape.pairs,
});

/** Every pair that a candidate has had at the gate. */
export type SavedEvidence = z.output<typeof evidence>;

const EVIDENCE_FORMAT = {
  ...FORMAT,
  schema: evidence.extend({ format: z.literal(VERSION) }),
  maxBytes: 16 * MEGABYTE,
  remedy: "Delete it to have the candidate tested afresh.",
};

/** One skill's versions and candidates. They are kept away from it, where no agent takes them for further skills. */
export class Store {
  readonly folder: string;
  private readonly catalogueFile: string;

  constructor({ path }: Pick<Skill, "path">) {
    this.folder = join(stateFolder(), "skills", contentId([path]));
    this.catalogueFile = join(this.folder, "ledger.json");
  }

  /** Keeps the files, and returns their id. Equal files have equal ids. */
  keep(files: Files): string {
    const entries = [...files].sort(([one], [other]) => (one < other ? -1 : 1));
    const id = contentId(entries.flatMap(([path, { bytes, isExecutable }]) => [path, `${isExecutable}`, bytes]));
    if (existsSync(this.pathOf(id))) return id;
    mkdirSync(this.folder, { recursive: true });
    const unfinished = mkdtempSync(join(this.folder, "unfinished-"));
    writeFiles(unfinished, files);
    try {
      renameSync(unfinished, this.pathOf(id));
    } catch (error) {
      // Another run has kept the same files meanwhile.
      if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
      rmSync(unfinished, { recursive: true });
    }
    return id;
  }

  files(id: string, paths: readonly string[] = ["."]): Files {
    if (existsSync(this.pathOf(id))) return readFiles(this.pathOf(id), paths);
    throw new PawlError("surroundings", `The saved version ${this.pathOf(id)} is gone.`, "Start a new run.");
  }

  pathOf(id: string): string {
    return join(this.folder, id);
  }

  catalogue(): Catalogue {
    return readVersioned(this.catalogueFile, FORMAT) ?? { format: VERSION, candidates: [], adopted: [], rejected: [] };
  }

  /** The candidate whose id starts so. */
  candidate(start: string): Candidate {
    const { candidates } = this.catalogue();
    const [found, another] = candidates.filter(({ id }) => id.startsWith(start.toLowerCase()));
    if (found && !another) return found;
    const known = candidates.map(({ id, verdict }) => `${id} (${verdict})`).join(", ");
    throw new PawlError("usage", `"${start}" names no one candidate of this skill.`, `Saved: ${known || "none"}.`);
  }

  /** Its latest figures replace any earlier ones, and a rejection that went by those. */
  saveCandidate(saved: Candidate): void {
    const { candidates, rejected } = this.catalogue();
    this.update({
      candidates: [...candidates.filter(({ id }) => id !== saved.id), saved],
      rejected: rejected.filter((id) => id !== saved.id),
    });
  }

  evidenceOf(id: string): SavedEvidence | undefined {
    return readVersioned(`${this.pathOf(id)}.pairs.json`, EVIDENCE_FORMAT);
  }

  saveEvidence(id: string, saved: SavedEvidence): void {
    writeAtomically(`${this.pathOf(id)}.pairs.json`, `${JSON.stringify({ format: VERSION, ...saved })}\n`);
  }

  update(change: Partial<Catalogue>): void {
    writeAtomically(this.catalogueFile, `${JSON.stringify({ ...this.catalogue(), ...change }, null, 2)}\n`);
  }
}
