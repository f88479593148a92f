import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { writeAtomically } from "../../system/atomic.ts";
import { PawlError } from "../../system/errors.ts";
import { listFolder, removeFolder, stateFolder } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { parseJson } from "../../system/text.ts";
import { Undo } from "../../workspace/undo.ts";
import type { Records } from "../records/records.ts";

const receiptSchema = z.object({
  /** What the run's `applied` and `branched` were before. */
  applied: z.hex().optional(),
  branched: z.hex().optional(),
  /** The files that were written or deleted, and those of them that held uncommitted work. */
  changed: z.array(z.string()),
  overwritten: z.array(z.string()),
  /** The commits that were made, from `parent` to `tip`: on a new branch, or else on the person's own. */
  commits: z.object({ parent: z.hex(), tip: z.hex(), branch: z.string().optional() }).optional(),
});

/** What one `pawl apply` did. */
export type Receipt = z.infer<typeof receiptSchema>;

const RECEIPT = "receipt.json";

/** A run's applies that can be undone. Not kept in the project: `node --test` would run the copies even in `.git`. */
export class Receipts {
  private readonly root: string;
  private readonly folder: string;

  constructor({ project, run }: Records) {
    this.root = project.root;
    this.folder = join(stateFolder(), "undo", shortHash(project.root), run);
  }

  /** Oldest first. */
  all(): { time: number; receipt: Receipt; undo: Undo }[] {
    return listFolder(this.folder).flatMap((name) => {
      const undo = new Undo(this.root, join(this.folder, name));
      const file = join(undo.folder, RECEIPT);
      if (!existsSync(file)) return [];
      const receipt = receiptSchema.safeParse(parseJson(readFileSync(file, "utf8"))).data;
      if (!receipt)
        throw new PawlError("surroundings", `${file} is damaged.`, "Take what you need beside it, and delete it.");
      return receipt.changed.length === 0 || existsSync(undo.before) ? { time: Number(name), receipt, undo } : [];
    });
  }

  /** Runs `apply` with the receipt written first, so that even one that is killed can be undone. */
  async issue(receipt: Receipt, apply: (undo: Undo) => Promise<void>): Promise<Undo> {
    const time = Math.max(Date.now(), ...listFolder(this.folder).map((name) => Number(name) + 1 || 0));
    const undo = new Undo(this.root, join(this.folder, String(time)));
    mkdirSync(undo.folder, { recursive: true, mode: 0o700 });
    writeAtomically(join(undo.folder, RECEIPT), JSON.stringify(receipt));
    try {
      await apply(undo);
      return undo;
    } catch (error) {
      // The copies are still there only if the files could not be put back.
      if (!existsSync(undo.before)) removeFolder(undo.folder);
      throw error;
    }
  }
}
