import { asFields, type Fields } from "../system/fields.ts";
import { MEGABYTE, readTail, unlessUnreadable } from "../system/files.ts";
import { parseJson } from "../system/text.ts";

/** For a profile, which may load no parser. A file that is missing or cannot be read holds nothing. */
export function readPlainText(path: string): string {
  return unlessUnreadable(() => readTail(path, 16 * MEGABYTE).trim()) ?? "";
}

export function readPlainJson(path: string): Fields {
  return asFields(parseJson(readPlainText(path)));
}
