import { basename, dirname } from "node:path";
import { sha256 } from "./hash.ts";

const MAX_LENGTH = 100;

/**
 * A name for a file or a ref, which no other text gets, even where letter case is ignored.
 * `round/3/original-tests` becomes `round-3-original_tests`; a text that cannot be read back gets its hash as well.
 */
export function uniqueName(text: string): string {
  const name = text.replaceAll("-", "_").replace(/\W/g, "-").slice(0, MAX_LENGTH);
  const isReversible = text.length <= MAX_LENGTH && /^[a-z\d][a-z\d/-]*$/.test(text);
  return isReversible ? name : `${name.replace(/^-+/, "")}+${sha256(text, 12)}`;
}

/** The name, from the run's folder, of what lies in a step's folder. On a worker that folder is elsewhere. */
export function pathInRun(path: string): string {
  return `transcripts/${basename(dirname(path))}/${basename(path)}`;
}
