import { basename } from "node:path";
import { PawlError } from "../../system/errors.ts";
import type { Entry } from "../events.ts";
import type { Backup } from "./backup.ts";
import { type Breach, readJournal } from "./read-journal.ts";

/** A journal has lost entries, so the run went further than it tells. */
export interface Damage {
  /** The first that is not as pawl wrote it, from 1. */
  line: number;
  /** The path of pawl's own copy, if that is whole, and its first entry. */
  copy?: string;
  start?: Entry;
}

/** None if the copy shows that nothing is lost, and that lines were only added. */
export function damageOf(
  { journal, backup }: { journal: string; backup?: Backup },
  breach?: Breach,
): Damage | undefined {
  if (!breach) return undefined;
  const path = backup?.pathOf(basename(journal));
  const copy = path === undefined ? undefined : readJournal(path);
  const held = copy && !copy.breach ? copy.entries : [];
  if (held.length > breach.kept) return { line: breach.line, copy: path, start: held[0] };
  return held.length > 0 && held.length === breach.kept ? undefined : { line: breach.line };
}

export function describeDamage(run: string, { line, copy }: Damage): { reason: string; hint: string } {
  const reason = `The journal of run ${run} is damaged at line ${line}, and what it held from there on is unknown.`;
  if (copy) return { reason, hint: `pawl has a whole copy, which \`pawl resume ${run}\` puts back.` };
  const way = line > 1 ? `\`pawl resume ${run}\` does the rest again.` : "Start a new run.";
  return { reason, hint: `Any work that the run kept is still on its branch, pawl/${run}. ${way}` };
}

/** For what must not act on a part of a run as if that were the whole. */
export function damageError(run: string, damage: Damage): PawlError {
  const { reason, hint } = describeDamage(run, damage);
  return new PawlError("usage", reason, hint);
}
