import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { z } from "zod";
import type { Records } from "../../engine/records/records.ts";
import { isWithin, MEGABYTE, readTail } from "../../system/files.ts";
import { parseJson } from "../../system/text.ts";

const MAX_BYTES = 32 * MEGABYTE;

/** The real path of a plain file in the run's folder. An agent can leave a link there, which leads to nothing. */
export function fileOf(records: Records, path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const real = realpathSync(path);
  const folder = join(realpathSync(dirname(records.folder)), records.run);
  return isWithin(folder, real) && statSync(real).isFile() ? real : undefined;
}

export function textOf(file: string | undefined): string {
  return file ? readTail(file, MAX_BYTES) : "";
}

/** A file that the loop has saved, if it has the shape that the page knows: a person's own loop may use the name. */
export function savedBy<Value>(records: Records, name: string, schema: z.ZodType<Value>): Value | null {
  return schema.safeParse(parseJson(textOf(fileOf(records, join(records.folder, name))))).data ?? null;
}
