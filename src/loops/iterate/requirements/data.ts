import { PawlError } from "../../../system/errors.ts";
import type { Splice, TaskSource } from "./requirement.ts";

export type DataPath = (string | number)[];

/** The value of a JSON or YAML text, and a way to change one field without printing the rest anew. */
export interface Data {
  value: unknown;
  /** Sets, or adds, `key` in the object at `path`. */
  set(path: DataPath, key: string, value: string | boolean): Splice;
}

export const MAX_DEPTH = 32;
export const TOO_DEEP = `data may be nested ${MAX_DEPTH} deep, and no deeper.`;

export function errorAt({ path, text }: TaskSource, offset: number, message: string): PawlError {
  return new PawlError("usage", `${path}:${text.slice(0, offset).split(/\r\n?|\n/).length}: ${message}`);
}
