import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { hasCode } from "../../system/errors.ts";
import { encodeNames } from "../../system/file-names.ts";

/** A file's text without its BOM, or "" if there is no such file. An agent may have put anything in its place. */
export function textOf(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? new TextDecoder().decode(readFileSync(path)) : "";
}

/** Changes whenever the file does: a program can set a file's mtime back, but not its ctime. */
export function stampFile(path: string): string {
  try {
    const stats = lstatSync(encodeNames(path), { throwIfNoEntry: false });
    return stats ? `${stats.size}@${stats.ctimeMs}` : "";
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return "";
    throw error;
  }
}
